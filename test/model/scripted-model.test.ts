import { expect, test } from "vitest";
import { requestReply } from "../../src/model/request.ts";
import { calls, drips, historyFault, startModel, thinking } from "../support/model.ts";
import { gathered } from "./support.ts";

const user = { role: "user", content: "Go" };
const result = (id) => ({ role: "tool", tool_call_id: id, content: "ok" });
const call = (id, args = "{}") => ({
  role: "assistant",
  content: "",
  tool_calls: [{ id, type: "function", function: { name: "read", arguments: args } }],
});

function send(model, messages, onDelta = () => {}) {
  const body = Buffer.from(JSON.stringify({ model: "m", messages }));
  return requestReply(body, { baseUrl: model.url }, { signal: new AbortController().signal, onDelta }).then(gathered);
}

test.for([
  ["no result", [call("a")]],
  ["no result", [call("a"), user, result("a")]],
  ["no call", [call("a"), result("a"), result("a")]],
  ["duplicate", [call("a"), result("a"), call("a"), result("a")]],
  ["longer than 40", [call("a".repeat(41))]],
  ["invalid JSON", [call("a", "{"), result("a")]],
  ["empty assistant", [{ role: "assistant", content: "" }]],
  ["ill-formed", [{ role: "user", content: "\ud83d" }]],
])("an illegal history is named: %s", ([fault, messages]) => {
  expect(historyFault([user, ...messages])).toContain(fault);
});

test("reasoning must come back, a refusal uses up no reply, and the shared prefix is cached", async () => {
  await using model = await startModel([thinking("Hm.", calls("read")), drips("one two", 1)]);
  const first = await send(model, [user]);
  const { id } = first.calls[0];

  await expect(send(model, [user, call(id), result(id)])).rejects.toMatchObject({ code: "reasoning_required" });
  expect(model.refusals).toHaveLength(1);

  const words = [];
  const second = await send(model, [user, { ...call(id), ...first.reasoning }, result(id)], (_, word) =>
    words.push(word),
  );
  expect(words).toEqual(["one ", "two"]);
  expect(first.usage.cached).toBe(0);
  expect(second.usage.cached).toBeGreaterThanOrEqual(first.usage.input);
});
