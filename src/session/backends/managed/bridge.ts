// Shared by Longhaul and by the code that it loads into a runtime, so it imports only from Node.
import { request } from "node:http";
import { json } from "node:stream/consumers";

/**
 * The only provider and model that a runtime knows of. The proxy puts the profile's model in their place,
 * so no name that a person chose is ever matched, fuzzily or not, against a runtime's catalogue.
 */
export const PROVIDER = "longhaul";
export const MODEL = "profile";

/** Stands in for a tool that the runtime was not given, so that this call too comes back to Longhaul. */
export const UNKNOWN_TOOL = "unknown_tool";

/** For Longhaul's tools, whose arguments it validates itself. The model is shown their real schemas. */
export const ANY_ARGUMENTS = { type: "object", properties: {} };

export const SETUP_VARIABLE = "LONGHAUL_BRIDGE";
export const TOKEN_VARIABLE = "LONGHAUL_PROXY_TOKEN";
export const CALL_PATH = "/call";

export type BridgeSetup = {
  url: string;
  /** Longhaul's tools, and those of the runtime's own that are in use. */
  tools: { lent: string[]; own: string[] };
  workspace: string;
  /** For the runtime's prompt to name. */
  modelName: string;
  sessionId: string;
  resume: boolean;
  window: number;
};

/** `images` are in Base64. */
export type Outcome = { text: string; failed: boolean; images?: string[] };

/** How a command ended that Longhaul has run in its sandbox. `exitCode` is null after a timeout. */
export type Ran = { output: string; exitCode: number | null };

/** The runtime's tool is to run with these arguments. A shell tool starts nothing, and words what `ran`. */
export type Work = { args: Record<string, unknown>; ran?: Ran };

/**
 * How far the runtime has come with a call: past its validation and hooks, through some work that it was given, or to
 * the result that it would keep. A call that it refuses ends without the first two.
 */
export type Report = { callId: string } & (
  | { stage: "called"; args: Record<string, unknown> }
  | { stage: "worked"; outcome: Outcome }
  | { stage: "ended"; outcome: Outcome; goesOn?: true }
);

/** An outcome that is `recorded` is masked and final. Any other is for the runtime's hooks to see first. */
export type Order = { work: Work } | { outcome: Outcome; recorded?: true };

/** What a runtime does with each of its calls. */
export type Bridge = {
  /** Is the body of every tool. Nothing runs until Longhaul says so, and then only as it says. */
  perform(
    callId: string,
    args: unknown,
    signal?: AbortSignal,
    run?: (work: Work) => Promise<Outcome>,
  ): Promise<Outcome>;
  /** Gives the outcome as Longhaul recorded it. Only that may be kept, since a summary would send it to the model. */
  conclude(callId: string, outcome: Outcome, signal?: AbortSignal): Promise<Outcome>;
  /** Tells of a call that ended without `conclude`, and does not wait for its record. */
  dismiss(callId: string, outcome: Outcome): Promise<void>;
};

export function proxyToken(): string {
  return process.env[TOKEN_VARIABLE] ?? "";
}

export function readSetup(): BridgeSetup {
  return JSON.parse(process.env[SETUP_VARIABLE] ?? "");
}

export function openBridge({ url }: BridgeSetup): Bridge {
  const headers = { authorization: `Bearer ${proxyToken()}` };
  const recorded = new Map<string, Outcome>();
  const concluded = new Set<string>();

  function tell(report: Report, signal?: AbortSignal): Promise<Order> {
    return new Promise((resolve, reject) => {
      request(url + CALL_PATH, { method: "POST", headers, signal }, (answer) => resolve(json(answer) as Promise<Order>))
        .on("error", reject)
        .end(JSON.stringify(report));
    });
  }

  return {
    async perform(callId, args, signal, run) {
      let order = await tell({ callId, stage: "called", args: { ...(args as object) } }, signal);
      while ("work" in order) {
        const outcome = await run?.(order.work).catch((error) => failureOf(error));
        order = await tell({ callId, stage: "worked", outcome: outcome ?? failureOf("No such tool.") }, signal);
      }
      if (order.recorded) recorded.set(callId, order.outcome);
      return order.outcome;
    },
    async conclude(callId, outcome, signal) {
      concluded.add(callId);
      const known = recorded.get(callId);
      recorded.delete(callId);
      const order = known
        ? { outcome: known }
        : await tell({ callId, stage: "ended", outcome }, signal).catch(() => undefined);
      return order && "outcome" in order ? order.outcome : failureOf("Interrupted.");
    },
    async dismiss(callId, outcome) {
      if (!concluded.delete(callId)) await tell({ callId, stage: "ended", outcome, goesOn: true }).catch(() => {});
    },
  };
}

function failureOf(error: unknown): Outcome {
  return { text: error instanceof Error ? error.message : String(error), failed: true };
}

/** What both runtimes make a result of. */
export type Content = { type: string; text?: string; data?: string }[];

export function outcomeOf(content: Content, failed = false): Outcome {
  const images = content.flatMap(({ type, data }) => (type === "image" && data ? data : []));
  return { text: content.flatMap(({ text }) => text ?? []).join("\n"), failed, images };
}

export function contentOf({ text, images = [] }: Outcome): Content {
  return [{ type: "text", text }, ...images.map((data) => ({ type: "image", data, mimeType: "image/png" }))];
}
