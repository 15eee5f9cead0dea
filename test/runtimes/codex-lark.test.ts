import { expect, onTestFinished, test } from "vitest";
import { pair, TEAM } from "../lark/support.ts";
import { startLark } from "../support/lark.ts";
import { says } from "../support/model.ts";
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
