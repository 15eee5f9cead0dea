import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { AttachedMessage, AttachmentView, CodexServer, ThreadDescriptor } from "../protocol/attached.ts";
import { Failure } from "../protocol/failure.ts";
import type { Api } from "../protocol/methods.ts";
import { EXIT } from "./exit.ts";
import { withEngine } from "./goal-engine.ts";
import { printable } from "./terminal.ts";

type Options = { json?: boolean; agent?: string; url?: string; tokenFile?: string; deadLetter?: boolean };

const OBSTACLES = { attached: "already attached", other_workspace: "in another folder", no_turn: "has no turn yet" };

async function print<Result>(
  { json }: Options,
  work: (api: Api) => Promise<Result>,
  words: (result: Result) => string[],
): Promise<number> {
  const result = await withEngine(({ api }) => work(api));
  console.log(json ? JSON.stringify(result ?? {}) : words(result).map(printable).join("\n"));
  return EXIT.done;
}

function serverOf({ url, tokenFile }: Options): CodexServer | undefined {
  if (url && tokenFile) return { url, token_file: resolve(tokenFile) };
  if (url || tokenFile) throw new Failure("bad_input", "Give both --url and --token-file.");
  return undefined;
}

async function attachmentOf(api: Api, goal: string, { agent }: Options): Promise<string> {
  const all = await api["attach/list"]({});
  const [found, other] = all.filter((view) => view.goal === goal && (agent ?? view.agent) === view.agent);
  if (other) throw new Failure("bad_input", "Several of its agents are attached. Name one with --agent.");
  if (!found) throw new Failure("not_found", `No such agent of "${goal}" is attached. See: longhaul attach list`);
  return found.id;
}

function describe({ goal, agent, host, route, lifecycle, pending, undecided }: AttachmentView): string {
  return `${goal}  ${agent}  ${host} (${route})  ${lifecycle}  ${pending} pending, ${undecided} undecided`;
}

function describeThread({ ref, route, obstacle, folder, title }: ThreadDescriptor): string {
  return `${ref}  ${route}  ${folder}  ${title}${obstacle ? `  (${OBSTACLES[obstacle]})` : ""}`;
}

export function list(options: Options): Promise<number> {
  const words = (all: AttachmentView[]): string[] => (all.length > 0 ? all.map(describe) : ["Nothing is attached."]);
  return print(options, (api) => api["attach/list"]({}), words);
}

export function threads(options: Options, goal: string): Promise<number> {
  const words = (all: ThreadDescriptor[]): string[] =>
    all.length > 0 ? all.map(describeThread) : ["Codex has no thread open."];
  return print(options, (api) => api["attach/discover"]({ goal, server: serverOf(options) }), words);
}

export function codex(options: Options, goal: string, ref: string): Promise<number> {
  const input = { goal, ref, agent: options.agent, server: serverOf(options) };
  return print(
    options,
    (api) => api["attach/codex"](input),
    (view) => [describe(view)],
  );
}

export function worker(options: Options, goal: string, surface: string, session: string): Promise<number> {
  const input = { goal, surface, session, agent: options.agent };
  return print(
    options,
    (api) => api["attach/worker"](input),
    (view) => [describe(view)],
  );
}

export function prompt(options: Options, goal: string): Promise<number> {
  return print(
    options,
    async (api) => api["attach/automation"]({ attachment: await attachmentOf(api, goal, options) }),
    ({ setup, prompt }) => `Add to the host's settings:\n\n${setup}\n\nThen tell it:\n\n${prompt}`.split("\n"),
  );
}

export function detach(options: Options, goal: string): Promise<number> {
  const dead_letter = options.deadLetter;
  return print(
    options,
    async (api) => api["attach/detach"]({ attachment: await attachmentOf(api, goal, options), dead_letter }),
    () => ["Detached."],
  );
}

export async function send(options: Options, goal: string, text: string): Promise<number> {
  const key = randomUUID();
  const { state, reply } = await withEngine(
    async ({ api, subscribe }) => {
      const attachment = await attachmentOf(api, goal, options);
      const ended = new Promise<Pick<AttachedMessage, "state" | "reply">>((settle) => {
        subscribe((event) => {
          if (event.type === "attachment_removed" && event.attachment === attachment) settle({ state: "dead_letter" });
          if (event.type !== "attached_message" || event.message.key !== key) return;
          if (event.message.state !== "queued" && event.message.state !== "running") settle(event.message);
        });
      });
      await api["attach/send"]({ attachment, text, key });
      return ended;
    },
    { serves: true },
  );
  console.log(options.json ? JSON.stringify({ state, reply }) : printable(reply ?? `No reply: ${state}.`));
  return state === "completed" ? EXIT.done : EXIT.failed;
}
