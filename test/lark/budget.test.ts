import { expect, test } from "vitest";
import { calls } from "../support/model.ts";
import { setLark } from "./support.ts";

const budget = { tokens: 1 };

test("a turn from Lark is charged and the window's is not, and with no tokens left a message waits for the owner", async () => {
  const app = await setLark({ budget });
  const id = await app.attach();
  await app.client.turn(app.session, "free");
  expect((await app.status()).used.tokens).toBe(0);
  await app.lark.say("paid");
  await app.receiptsWhen(id, 1);
  const { used } = await app.status();
  const some = expect.toSatisfy((amount) => amount > 0);
  expect(used).toEqual({ attempts: 0, minutes: 0, tokens: some, cost: some });

  await app.lark.say("unpaid");
  const [, { event, dead }] = await app.receiptsWhen(id, 1, ({ dead }) => dead);
  await app.lark.until(() => app.texts()[1]);
  await app.client.turn(app.session, "still free");
  expect([dead, (await app.status()).used]).toEqual(["budget_spent", used]);

  await app.api["goal/budget"]({ goal: app.goal, tokens: 1_000_000 });
  await app.api["connector/resolve"]({ event, action: "retry" });
  await app.receiptsWhen(id, 2);
  expect(app.texts()).toEqual(["re: paid", expect.stringContaining("token budget is used up"), "re: unpaid"]);
});

test("a turn from Lark that would go on and on stops when the tokens run out", async () => {
  const app = await setLark({ budget }, { script: (_, index) => calls("shell", { command: `echo ${index}` }) });
  const id = await app.attach();
  await app.lark.say("never stop");
  expect(await app.receiptsWhen(id, 1, ({ dead }) => dead)).toMatchObject([{ dead: "budget_spent" }]);
  expect(await app.lark.until(() => app.texts()[0])).toContain("token budget is used up");
  expect(app.model.requests).toHaveLength(1);
});

test("an inbox that cannot be paid for does not keep the goal from asking for more", async () => {
  const app = await setLark({ budget, todos: [{ text: "work", check: "true" }] });
  const id = await app.attach({ ingress: "async_inbox" });
  await app.lark.say("one");
  await app.lark.say("two");
  expect(await app.run()).toMatchObject({ attempts: 0, gates: [{ kind: "budget" }] });
  expect(await app.receiptsWhen(id, 1)).toMatchObject([{ stage: "acked" }, { dead: "budget_spent" }]);
});
