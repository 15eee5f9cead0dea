import { describe, expect, test } from "vitest";
import { MANAGED_KINDS } from "../../src/protocol/runtimes.ts";
import { askedOf, COMMENTS, decides, echo, eventIn, latch, setLark } from "../lark/support.ts";
import { calls, type Script, says } from "../support/model.ts";
import { AGENTS, type AgentName, realAgent } from "./acp-support.ts";
import { said, withRuntimes } from "./support.ts";

describe.each(MANAGED_KINDS)("Lark on %s", (runtime) => {
  async function larkOn(script: Script, draft = {}) {
    const app = await setLark({ runtime, ...draft }, { script }, withRuntimes);
    expect(await app.api["session/list"]({})).toMatchObject([{ runtime }]);
    return app;
  }

  test("a message joins the window's session, its write waits for the card, and its tokens are charged", async () => {
    const app = await larkOn([says("Hello."), calls("write_file", { path: "a.txt", content: "a" }), says("Written.")]);
    await app.attach();
    await app.client.turn(app.session, "hello");
    const asked = await app.lark.say("write it");
    const { message_id, card } = await app.lark.until(() => app.lark.cards()[0]);
    expect(() => app.read("a.txt")).toThrow("ENOENT");
    await app.lark.press(message_id, card.body.elements[1].behaviors[0].value);

    expect(await app.lark.until(() => app.posts()[0])).toMatchObject({ parent_id: asked, text: "Written." });
    expect(said(app.model.requests[1])).toEqual(["user: hello", "assistant: Hello.", "user: write it"]);
    expect([app.read("a.txt"), await app.heard()]).toEqual(["a", ["web: hello", "lark: write it"]]);
    expect((await app.status()).used.tokens).toBeGreaterThan(0);
  });

  test("steering is in the running turn's next request, and both messages share one reply", async () => {
    const steered = latch();
    const app = await larkOn(async (request, index) =>
      index === 0 ? steered.opened.then(() => calls("list_dir", { path: "." })) : echo(request),
    );
    const connection = await app.attach();
    await app.lark.say("look");
    await app.model.received(1);
    await app.lark.say("and be brief");
    await app.client.next("live", ({ change }) => JSON.stringify(change).includes("and be brief"));
    steered.open();

    await app.receiptsWhen(connection, 2);
    expect([app.model.requests.length, app.texts()]).toEqual([2, ["re: and be brief"]]);
  });

  test("queued messages get a turn each, in order, in one session across a restart", async () => {
    const app = await larkOn(echo);
    const connection = await app.attach({ ingress: "session_queue" });
    await app.lark.say("one");
    await app.receiptsWhen(connection, 1);
    await app.reopen(async () => {
      await app.lark.say("two");
      await app.lark.say("three");
    });

    await app.receiptsWhen(connection, 3);
    expect(app.texts()).toEqual(["re: one", "re: two", "re: three"]);
    expect(said(app.model.requests[2])?.slice(0, 2)).toEqual(["user: one", "assistant: re: one"]);
  });

  test("an inbox message is answered before the next attempt, and becomes a todo", async () => {
    const script: Script = (request) => decides(request, "todo", "Euros");
    const app = await larkOn(script, { check: "true", todos: [{ text: "First", check: "true" }] });
    const connection = await app.attach({ ingress: "async_inbox" });
    await app.lark.say("add euros");
    await app.run();

    expect(await app.receiptsWhen(connection, 1)).toMatchObject([{ effect: "todo_update", response: "verified" }]);
    expect(askedOf(app.model.requests[0])).toBe("add euros");
    expect((await app.status()).todos.map(({ text }) => text)).toEqual(["First", "Euros"]);
  });

  test("a turn that would go on and on stops when the tokens run out", async () => {
    const script: Script = (_, index) => calls("shell", { command: `echo ${index}` });
    const app = await larkOn(script, { budget: { tokens: 1 } });
    const connection = await app.attach();
    await app.lark.say("never stop");
    expect(await app.receiptsWhen(connection, 1, ({ dead }) => dead)).toMatchObject([{ dead: "budget_spent" }]);
    expect(app.model.requests).toHaveLength(1);
  });
});

test.each(Object.keys(AGENTS) as AgentName[])(
  "%s, over ACP, says a few words and then decides on a comment",
  async (name) => {
    const { acpAgents } = await realAgent(name, (request, index) => {
      const event = eventIn(JSON.stringify(request.messages).replaceAll('\\"', '"'));
      const call = AGENTS[name].answer({ event, effect: "gate", text: "Euros", reply: "I will ask." });
      return index === 0 ? { ...call, text: "Let me see." } : says("Done.");
    });
    const app = await setLark({ runtime: `acp:${name}` }, { config: { acpAgents } });
    const connection = await app.attach({ source: COMMENTS, ingress: "session_queue" });
    await app.lark.comment("Euros?", { quote: "cent" });

    const [{ effect, tries }] = await app.receiptsWhen(connection, 1, ({ stage, dead }) => dead || stage === "acked");
    expect([effect, tries]).toEqual(["gate", undefined]);
    expect(app.lark.remarks()).toMatchObject([
      { text: expect.stringContaining("I will ask.\n\nPut to the owner: Euros") },
    ]);
  },
);
