import { onTestFinished } from "vitest";
import type { ConnectionView, Receipt } from "../../src/protocol/connectors.ts";
import type { InputOf } from "../../src/protocol/methods.ts";
import { lastOrder, setGoal } from "../goals/support.ts";
import type { connectClient, Scene } from "../support/engine.ts";
import { APP, DOCUMENT, type FakeLark, startLark } from "../support/lark.ts";
import { calls, type ModelRequest, says } from "../support/model.ts";

type Client = ReturnType<typeof connectClient>;
type Draft = { agents?: string[]; [field: string]: unknown };

export const TEAM = { kind: "chat", chat: "oc_team" } as const;
export const COMMENTS = { kind: "comments", document: DOCUMENT } as const;

/** The words of the message that the model is answering, with or without the inbox's brief around them. */
export function askedOf(request: ModelRequest): string {
  const quoted = /^It says: (.*)$/m.exec(lastOrder(request))?.[1];
  return quoted ? JSON.parse(quoted) : lastOrder(request).replace(/^\[Longhaul\] This message is given again.*\n/, "");
}

/** The id that a brief asks to be answered under. */
export const eventIn = (order: string) => /answer_lark with event "(\w+)"/.exec(order)?.[1];

/** A model's turn that decides on a brief, and says "Done." to anything else. */
export function decides(request: ModelRequest, effect: string, text: string, reply = `re: ${askedOf(request)}`) {
  const event = request.messages.at(-1)?.role !== "tool" && eventIn(lastOrder(request));
  return event ? calls("answer_lark", { event, effect, text, reply }) : says("Done.");
}

export const echo = (request: ModelRequest) =>
  eventIn(lastOrder(request)) ? decides(request, "none", "Only talk.") : says(`re: ${askedOf(request)}`);

/** Something for a script to wait on until the test opens it. */
export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  onTestFinished(open);
  return { open, opened };
}

/** The first truthy result, asking again after each change to a connection. */
export async function eventually<Result>(client: Client, look: () => Promise<Result>) {
  for (;;) {
    const result = await look();
    if (result) return result;
    await client.next("connector");
  }
}

export async function pair(lark: FakeLark, client: Client) {
  await client.api["lark/add"]({ app: APP.id, secret: APP.secret, domain: lark.url });
  const { code } = await client.api["lark/pair"]({});
  await lark.until(() => lark.stats.pings.length);
  await lark.say(code, { chat: "oc_direct", direct: true, mention: false });
  await lark.until(() => lark.posts().length);
}

/** A goal in a real engine, whose first agent has a session, and a paired app. */
export async function setLark(draft: Draft = {}, scene: Scene = {}, prepareHome?: (home: string) => unknown) {
  const lark = await startLark();
  onTestFinished(lark.close);
  const app = await setGoal(draft, { script: echo, ...scene }, prepareHome);
  const { goal } = app;
  const { session } = await app.api["goal/session"]({ goal, agent: draft.agents?.[0] });
  await pair(lark, app.client);

  const view = async (id: string) =>
    (await app.api["connector/list"]({})).find((one) => one.id === id) as ConnectionView;
  const viewWhen = (id: string, fits: (view: ConnectionView) => unknown) =>
    eventually(app.client, () => view(id).then((seen) => (fits(seen) ? seen : undefined)));
  const receipts = (connection: string) => app.api["connector/receipts"]({ connection, limit: 10_000 });
  return Object.assign(app, {
    ...{ lark, session, view, viewWhen, receipts },
    async attach(settings: Partial<InputOf<"connector/attach">> = {}) {
      const { id } = await app.api["connector/attach"]({ goal, source: TEAM, progress: false, ...settings });
      await viewWhen(id, ({ state }) => state === "listening");
      return id;
    },
    /** The receipts, once `count` of them fit. */
    receiptsWhen: (id: string, count: number, fits = (receipt: Receipt): unknown => receipt.stage === "acked") =>
      eventually(app.client, () => receipts(id).then((all) => (all.filter(fits).length >= count ? all : undefined))),
    /** What the bot has posted since it was paired. */
    posts: () => lark.posts().slice(1),
    texts: () =>
      lark
        .posts()
        .slice(1)
        .map(({ text }) => text),
    /** What people have said in a session. */
    async heard(id = session) {
      const { messages } = await app.api["history/page"]({ session: id });
      const said = messages.filter((message) => message.role === "user");
      return said.map(({ content, origin }) => `${origin ?? "web"}: ${content}`);
    },
  });
}
