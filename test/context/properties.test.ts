import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf } from "../../src/model/body.ts";
import { createRebuilder, recordedRequests } from "../../src/session/context/rebuild.ts";
import { nextView } from "../../src/session/context/view.ts";
import { sha256 } from "../../src/system/hash.ts";
import { historyFault } from "../support/model.ts";

const text = fc
  .tuple(fc.string({ unit: "grapheme", minLength: 1, maxLength: 6 }), fc.constantFrom(1, 1, 10, 150, 900))
  .map(([piece, times]) => `.${piece}`.repeat(times));

const move = fc.oneof(
  fc.record({ kind: fc.constant("ask"), text }),
  fc.record({ kind: fc.constant("note"), text }),
  fc.record({ kind: fc.constant("answer"), text }),
  {
    weight: 5,
    arbitrary: fc.record({
      kind: fc.constant("step"),
      text,
      results: fc.array(text, { minLength: 1, maxLength: 4 }),
      thinks: fc.boolean(),
    }),
  },
  fc.record({
    kind: fc.constant("change"),
    budget: fc.integer({ min: 1000, max: 60_000 }),
    model: fc.constantFrom("a", "b"),
    cause: fc.constantFrom(undefined, "overflow", "repair"),
  }),
);
const moves = fc.array(move, { minLength: 1, maxLength: 50, size: "max" });

/** Plays the moves, making a request after each. A message whose number is in `lost` is missing, as after damage. */
function play(script, lost: number[] = []) {
  const history = [];
  const requests = [];
  let wanted = { frame: { model: "a", options: {}, system: "s", tools: [] }, budget: 20_000, needsReasoning: false };
  let [view, count, turn] = [undefined, 0, 0];
  const say = (message) => {
    if (!lost.includes(++count))
      history.push({ id: `m${count}`, turn_id: `t${turn}`, model: wanted.frame.model, ...message });
  };

  for (const next of [{ kind: "ask", text: "begin" }, ...script]) {
    if (next.kind === "ask" || next.kind === "answer") turn++;
    if (next.kind === "answer") say({ role: "assistant", content: next.text });
    if (next.kind === "ask" || next.kind === "answer") say({ role: "user", author: "person", content: next.text });
    if (next.kind === "note") say({ role: "user", author: "longhaul", content: next.text });
    if (next.kind === "change")
      wanted = { ...wanted, budget: next.budget, frame: { ...wanted.frame, model: next.model } };
    if (next.kind === "step") {
      const ids = next.results.map((_, index) => `call_${count}_${index}`);
      const tool_calls = ids.map((id) => ({
        id,
        type: "function",
        function: { name: "w", arguments: JSON.stringify({ content: next.text }) },
      }));
      say({
        role: "assistant",
        content: next.text.slice(0, 1),
        tool_calls,
        reasoning: next.thinks ? { reasoning_content: "hm" } : undefined,
      });
      for (const [index, id] of ids.entries()) say({ role: "tool", tool_call_id: id, content: next.results[index] });
    }
    const [made, change] = nextView(view, history, { ...wanted, cause: next.cause });
    view = made;
    const body = bodyOf(view.pieces).toString();
    const record = JSON.parse(JSON.stringify({ ...change, through: view.through, sha256: sha256(body) }));
    requests.push({ body, record, view, asked: history.findLast((message) => message.author === "person") });
  }
  return { history, requests };
}

test("every request is a legal history, whatever was cut and whichever records are lost", () => {
  fc.assert(
    fc.property(moves, fc.array(fc.integer({ min: 2, max: 80 }), { maxLength: 6 }), (script, lost) => {
      for (const { body } of play(script, lost).requests)
        expect(historyFault(JSON.parse(body).messages)).toBeUndefined();
    }),
    { seed: 20270102, numRuns: 80 },
  );
});

test("every request rebuilds from its record, and extends the last unless it records a cut", () => {
  fc.assert(
    fc.property(moves, (script) => {
      const { history, requests } = play(script);
      const rebuild = createRebuilder(history);
      const recorded = [
        ...recordedRequests(
          requests.map(({ record }) => record),
          history,
        ),
      ];
      for (const [index, { body, record }] of requests.entries()) {
        expect(rebuild(recorded[index])?.body().toString() === body).toBe(true);
        if (!record.cut) expect(body.startsWith(requests[index - 1].body.slice(0, -2))).toBe(true);
      }
    }),
    { seed: 7, numRuns: 80 },
  );
});

test("the latest thing that the person said is always sent whole, and a request stays near its room", () => {
  fc.assert(
    fc.property(moves, (script) => {
      for (const { body, asked, view, record } of play(script).requests) {
        expect(body.includes(JSON.stringify(asked.content))).toBe(true);
        // Only the latest step's placeholders and calls can exceed a tiny budget.
        if (record.add.length > 0) expect(view.chars).toBeLessThanOrEqual(view.room + 3000);
      }
    }),
    { seed: 11, numRuns: 80 },
  );
});
