import { expect, onTestFinished, test } from "vitest";
import { COMMENTS, eventIn, pair, TEAM } from "../lark/support.ts";
import { startLark } from "../support/lark.ts";
import { calls, says } from "../support/model.ts";
import { ASKS_FIRST, escalates, setAttached } from "./codex-support.ts";

test("a real Codex is steered from Lark, asks by card, and answers there", async () => {
  const script = [says("Ready."), escalates("echo right > answer.txt"), says("Written.")];
  const { app } = await setAttached(script, ASKS_FIRST);
  const lark = await startLark();
  onTestFinished(lark.close);
  await pair(lark, app.client);
  await app.api["connector/attach"]({ goal: app.goal, source: TEAM });

  const asked = await lark.say("Write the answer");
  const { message_id, card } = await lark.until(() => lark.cards()[0]);
  await lark.press(message_id, card.body.elements[1].behaviors[0].value);

  expect(await lark.until(() => lark.posts()[1])).toMatchObject({ parent_id: asked, text: "Written." });
  expect([app.read("answer.txt"), app.model.requests]).toEqual(["right\n", []]);
});

test("a real Codex decides on a comment through longhaul mcp, knowing only what the brief says", async () => {
  const { app, codex, owner, thread, attachment } = await setAttached((request, index) => {
    if (index !== 1) return says("Ready.");
    const brief = request.input.at(-1).content[0].text;
    const identity = JSON.parse(/Also give it (.*)\./.exec(brief)[1]);
    const decision = { event: eventIn(brief), effect: "todo", text: "Euros", reply: "Yes." };
    return calls("mcp__longhaul.answer_lark", { ...identity, ...decision });
  });
  codex.configure((await app.api["attach/automation"]({ attachment })).setup);
  await owner.loadTools(thread);
  const lark = await startLark();
  onTestFinished(lark.close);
  await pair(lark, app.client);
  await app.api["connector/attach"]({ goal: app.goal, source: COMMENTS });

  await lark.comment("Add euros", { quote: "cent" });

  expect((await lark.until(() => lark.remarks()[0])).text).toContain("Yes.\n\nAdded a todo: Euros");
  expect((await app.status()).todos.at(-1)?.text).toBe("Euros");
});
