/** What the scripted model does with one request. */
export type Reply = Answer | Rejection | { kind: "raw"; body: string; contentType: string };

export type Answer = {
  kind: "answer";
  text: string;
  /** `args` is sent as it is when it is a string. Without an `id`, a call gets one that was never used. */
  calls: { name: string; args: object | string; id?: string }[];
  reasoning?: string;
  /** In place of "stop" or "tool_calls". */
  finish?: string;
  /** In place of the usage that the server counts, in the fields of Chat Completions. `null` reports none. */
  usage?: object | null;
  /** What happens in place of a proper end. */
  fault?: "stall" | "cut";
  /** The pause before each word. */
  dripMs?: number;
};

type Rejection = { kind: "rejection"; status: number; code?: string; message?: string; headers?: object };

export function says(text: string, extra: Partial<Answer> = {}): Answer {
  return { kind: "answer", text, calls: [], ...extra };
}

export function calls(name: string, args: object | string = {}): Answer {
  return batch([name, args]);
}

export function batch(...wanted: [name: string, args: object | string][]): Answer {
  return says("", { calls: wanted.map(([name, args]) => ({ name, args })) });
}

export function thinking(reasoning: string, reply: Answer): Answer {
  return { ...reply, reasoning };
}

export function fails(status: number, details: Omit<Rejection, "kind" | "status"> = {}): Reply {
  return { kind: "rejection", status, ...details };
}

/** Sends the reply but not its end, and keeps the socket open. */
export function stalls(reply: string | Answer = ""): Answer {
  return { ...asAnswer(reply), fault: "stall" };
}

/** Sends the reply but not its end, and drops the connection. */
export function cuts(reply: string | Answer = ""): Answer {
  return { ...asAnswer(reply), fault: "cut" };
}

/** Sends the reply a word at a time. */
export function drips(reply: string | Answer, dripMs = 20): Answer {
  return { ...asAnswer(reply), dripMs };
}

/** Sends exactly this body, with status 200. */
export function raw(body: string, contentType = "text/event-stream"): Reply {
  return { kind: "raw", body, contentType };
}

function asAnswer(reply: string | Answer) {
  return typeof reply === "string" ? says(reply) : reply;
}
