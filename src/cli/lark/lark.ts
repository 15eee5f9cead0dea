import type { Api, AppView, Connection, Policy, Source } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import { readKey } from "../ask.ts";
import { withEngine } from "../engine.ts";
import { each, show } from "../show.ts";
import { print, printable, tell } from "../terminal.ts";
import { describeApp, describeConnection, describeLetter, describeMaterial, pairingSteps } from "./lark-format.ts";

type Options = { json?: boolean; app?: string };

/** A list given with no names is `true`. */
type Settings = Options &
  Partial<Pick<Policy, "capture" | "ingress" | "fallback" | "reply" | "mirror">> & {
    speakers?: string[] | true;
    approvers?: string[] | true;
    progress?: "on" | "off";
    queueLimit?: number;
    queueMinutes?: number;
    dailyLimit?: number;
  };

type Place = { agent?: string; chat?: string; topic?: string; comments?: string; catchUpMinutes?: number };

function policyFrom(settings: Settings): Partial<Policy> {
  const { capture, ingress, fallback, reply, mirror, speakers, approvers, progress } = settings;
  return {
    ...{ capture, ingress, fallback, reply, mirror },
    speakers: speakers === true ? [] : speakers,
    approvers: approvers === true ? [] : approvers,
    progress: progress && progress === "on",
    queue_limit: settings.queueLimit,
    queue_minutes: settings.queueMinutes,
    daily_limit: settings.dailyLimit,
  };
}

function sourceFrom({ chat, topic, comments }: Place): Source {
  if (chat) return { kind: "chat", chat, topic };
  if (comments) return { kind: "comments", document: comments };
  throw new Failure("bad_input", "Name what to listen to, with --chat or --comments.");
}

async function pairOwner({ api, subscribe }: Connection, { id }: AppView): Promise<AppView> {
  const { code, expires_at } = await api["lark/pair"]({ app: id });
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve, reject) => {
    const expired = new Failure("timeout", "The code has expired. Try again: longhaul lark pair");
    timer = setTimeout(reject, expires_at - Date.now(), expired);
    subscribe((event) => event.type === "lark_paired" && event.app === id && resolve());
    tell(pairingSteps(code));
  }).finally(() => clearTimeout(timer));
  return api["lark/check"]({ app: id });
}

async function guide(options: Options, find: (api: Api) => Promise<AppView>, pairsAgain: boolean): Promise<number> {
  const work = async (connection: Connection): Promise<AppView> => {
    const app = await find(connection.api);
    tell(printable(describeApp(app)));
    return app.paired && !pairsAgain ? app : pairOwner(connection, app);
  };
  const app = await withEngine(work, { serves: true });
  const chat = app.paired_chat ?? "CHAT";
  return print(options, app, printable(`Paired. Next: longhaul lark attach GOAL --chat ${chat}`));
}

export async function setup(options: Options & { domain?: string }, app: string): Promise<number> {
  const secret = await readKey("App secret");
  return guide(options, (api) => api["lark/add"]({ app, secret, domain: options.domain }), false);
}

export function pair(options: Options): Promise<number> {
  return guide(options, (api) => api["lark/check"]({ app: options.app }), true);
}

export function check(options: Options): Promise<number> {
  return show(options, (api) => api["lark/check"]({ app: options.app }), describeApp);
}

export function chats(options: Options): Promise<number> {
  return show(
    options,
    (api) => api["lark/chats"]({ app: options.app }),
    each(({ chat, name = "The chat where you paired" }) => `${chat}  ${name}`),
  );
}

export function remove(options: Options): Promise<number> {
  return show(options, (api) => api["lark/remove"]({ app: options.app }), "Removed.");
}

export function attach(options: Settings & Place, goal: string): Promise<number> {
  const { app, agent, catchUpMinutes: catch_up_minutes } = options;
  const input = { goal, app, agent, catch_up_minutes, source: sourceFrom(options), ...policyFrom(options) };
  return show(
    options,
    (api) => api["connector/attach"](input),
    ({ id, source_kind }) =>
      `Attached as ${id}. It listens while Longhaul runs.` +
      (source_kind === "comments"
        ? `\nSee the comments that it leaves out: longhaul lark inbox ${id} --passed-over`
        : ""),
  );
}

export function configure(options: Settings, connection: string): Promise<number> {
  return show(options, (api) => api["connector/configure"]({ connection, ...policyFrom(options) }), describeConnection);
}

export function status(options: Options, goal?: string): Promise<number> {
  return show(options, (api) => api["connector/list"]({ goal }), each(describeConnection));
}

export function reconnect(options: Options, connection: string): Promise<number> {
  return show(options, (api) => api["connector/reconnect"]({ connection }), "Reconnecting.");
}

export function rebind(options: Options & { queued: "keep" | "dead_letter" }, connection: string): Promise<number> {
  return show(options, (api) => api["connector/rebind"]({ connection, queued: options.queued }), describeConnection);
}

export function detach(options: Options & { discard?: boolean }, connection: string): Promise<number> {
  return show(options, (api) => api["connector/detach"]({ connection, discard: options.discard }), "Detached.");
}

export function receipts(options: Options, connection: string): Promise<number> {
  return show(options, (api) => api["connector/receipts"]({ connection }), each(describeLetter));
}

export function inbox(
  options: Options & { dead?: boolean; passedOver?: boolean },
  connection: string,
): Promise<number> {
  const which = options.dead ? "dead" : options.passedOver ? "passed_over" : "pending";
  return show(options, (api) => api["connector/letters"]({ connection, which }), each(describeLetter));
}

export function cancel(options: Options, event: string): Promise<number> {
  async function withdraw(api: Api): Promise<void> {
    if (!(await api["connector/cancel"]({ event }))) throw new Failure("refused", "That event no longer waits.");
  }
  return show(options, withdraw, "Cancelled. It is now a dead letter.");
}

export function retry(options: Options, event: string): Promise<number> {
  return show(options, (api) => api["connector/resolve"]({ event, action: "retry" }), "Taken up again.");
}

export function discard(options: Options, event: string): Promise<number> {
  return show(options, (api) => api["connector/resolve"]({ event, action: "discard" }), "Discarded.");
}

export function acceptDocument(options: Options, goal: string, document: string): Promise<number> {
  return show(options, (api) => api["material/accept"]({ goal, document, app: options.app }), describeMaterial);
}

export function documents(options: Options, goal: string): Promise<number> {
  return show(options, (api) => api["material/list"]({ goal, check: true }), each(describeMaterial));
}

export function removeDocument(options: Options, goal: string, material: string): Promise<number> {
  return show(options, (api) => api["material/remove"]({ goal, material }), "Removed.");
}
