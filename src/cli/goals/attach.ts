import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type {
  Api,
  AttachedMessage,
  AttachmentView,
  CodexServer,
  Connection,
  ThreadDescriptor,
} from "../../protocol/index.ts";
import { Failure, UNANSWERED } from "../../protocol/index.ts";
import { withEngine } from "../engine.ts";
import { EXIT } from "../exit.ts";
import { each, show } from "../show.ts";
import { print, printable, tell } from "../terminal.ts";

type Options = { json?: boolean; agent?: string; url?: string; tokenFile?: string; deadLetter?: boolean };
type Ending = Pick<AttachedMessage, "state" | "reply">;

const OBSTACLES = { attached: "already attached", other_workspace: "in another folder", no_turn: "has no turn yet" };
const HOST_AWAY = "The host is not there. The message waits up to an hour for it, even if you end this command.";

function serverOf({ url, tokenFile }: Options): CodexServer | undefined {
  if (url && tokenFile) return { url, token_file: resolve(tokenFile) };
  if (url || tokenFile) throw new Failure("bad_input", "Give both --url and --token-file.");
  return undefined;
}

async function viewOf(api: Api, goal: string, { agent }: Options): Promise<AttachmentView> {
  const all = await api["attach/list"]({});
  const [found, other] = all.filter((view) => view.goal === goal && (agent ?? view.agent) === view.agent);
  if (other) throw new Failure("bad_input", "Several of its agents are attached. Name one with --agent.");
  if (!found) throw new Failure("not_found", `No such agent of "${goal}" is attached. See: longhaul attach list`);
  return found;
}

/** Prints the result of some work on the agent's attachment. */
function showFor<Result>(
  options: Options,
  goal: string,
  work: (api: Api, attachment: string) => Promise<Result>,
  words: string | ((result: Result) => string),
): Promise<number> {
  return show(options, async (api) => work(api, (await viewOf(api, goal, options)).id), words);
}

function describe({ goal, agent, host, route, lifecycle, pending, undecided }: AttachmentView): string {
  return `${goal}  ${agent}  ${host} (${route})  ${lifecycle}  ${pending} pending, ${undecided} undecided`;
}

function describeThread({ ref, route, obstacle, folder, title }: ThreadDescriptor): string {
  return `${ref}  ${route}  ${folder}  ${title}${obstacle ? `  (${OBSTACLES[obstacle]})` : ""}`;
}

function describeMessage({ id, state, origin, text }: AttachedMessage): string {
  return `${id}  ${state}  ${origin}  ${text.replace(/\s+/g, " ")}`;
}

export function list(options: Options): Promise<number> {
  return show(options, (api) => api["attach/list"]({}), each(describe, "Nothing is attached."));
}

export function threads(options: Options, goal: string): Promise<number> {
  const words = each(describeThread, "Codex has no thread open.");
  return show(options, (api) => api["attach/discover"]({ goal, server: serverOf(options) }), words);
}

export function codex(options: Options, goal: string, ref: string): Promise<number> {
  const input = { goal, ref, agent: options.agent, server: serverOf(options) };
  return show(options, (api) => api["attach/codex"](input), describe);
}

export function worker(options: Options, goal: string, surface: string, session: string): Promise<number> {
  const input = { goal, surface, session, agent: options.agent };
  return show(options, (api) => api["attach/worker"](input), describe);
}

export function prompt(options: Options, goal: string): Promise<number> {
  return showFor(
    options,
    goal,
    (api, attachment) => api["attach/automation"]({ attachment }),
    ({ setup, prompt }) => `Add to the host's settings:\n\n${setup}\n\nThen tell it:\n\n${prompt}`,
  );
}

export function messages(options: Options, goal: string): Promise<number> {
  async function unanswered(api: Api, attachment: string): Promise<{ problem?: string; messages: AttachedMessage[] }> {
    const { problem, messages } = await api["attach/open"]({ attachment });
    return { problem, messages: messages.filter(({ state }) => UNANSWERED.includes(state)) };
  }
  const list = each(describeMessage, "No message is unanswered.");
  return showFor(options, goal, unanswered, ({ problem, messages }) =>
    problem ? `Stale: ${problem}\n${list(messages)}` : list(messages),
  );
}

export function requeue(options: Options, goal: string, message: string): Promise<number> {
  return showFor(
    options,
    goal,
    (api, attachment) => api["attach/decide"]({ attachment, message, decision: "requeue" }),
    "Requeued.",
  );
}

export function deadLetter(options: Options, goal: string, message: string): Promise<number> {
  return showFor(
    options,
    goal,
    (api, attachment) => api["attach/decide"]({ attachment, message, decision: "dead_letter" }),
    "Dead-lettered.",
  );
}

export function detach(options: Options, goal: string): Promise<number> {
  return showFor(
    options,
    goal,
    (api, attachment) => api["attach/detach"]({ attachment, dead_letter: options.deadLetter }),
    "Detached.",
  );
}

export function interrupt(options: Options, goal: string): Promise<number> {
  const words = `Interrupted. What is queued waits for your next message, or for: longhaul attach resume ${goal}`;
  return showFor(options, goal, (api, attachment) => api["attach/interrupt"]({ attachment }), words);
}

export function resume(options: Options, goal: string): Promise<number> {
  return showFor(options, goal, (api, attachment) => api["attach/resume"]({ attachment }), "Resumed.");
}

export function send(options: Options, goal: string, text: string): Promise<number> {
  return deliver(options, goal, text, "queue");
}

export function steer(options: Options, goal: string, text: string): Promise<number> {
  return deliver(options, goal, text, "steer");
}

async function deliver(options: Options, goal: string, text: string, delivery: "queue" | "steer"): Promise<number> {
  const key = randomUUID();

  async function converse(connection: Connection): Promise<Ending> {
    const { id: attachment, lifecycle } = await viewOf(connection.api, goal, options);
    const ending = endingOf(connection, attachment, key);
    const message = await connection.api["attach/send"]({ attachment, text, key, delivery });
    if (!isPending(message)) return message;
    if (lifecycle === "stale" || lifecycle === "unbound") tell(HOST_AWAY);
    return ending;
  }

  // `goal run` ends with its goal, perhaps before the reply. Under the same key the message is not sent twice.
  const { state, reply } = await withEngine(converse, { serves: true, repeatable: true });
  print(options, { state, reply }, printable(reply ?? `No reply: ${state}.`));
  return state === "completed" ? EXIT.done : EXIT.failed;
}

function isPending({ state }: AttachedMessage): boolean {
  return state === "queued" || state === "running";
}

function endingOf({ subscribe }: Connection, attachment: string, key: string): Promise<Ending> {
  return new Promise((settle) => {
    subscribe((event) => {
      if (event.type === "attachment_removed" && event.attachment === attachment) settle({ state: "dead_letter" });
      if (event.type !== "attached_message" || event.message.key !== key) return;
      if (!isPending(event.message)) settle(event.message);
    });
  });
}
