import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chat } from "../../src/model/chat/wire.ts";
import { ProviderFailure } from "../../src/model/failure.ts";
import { bodyReader } from "../../src/model/sse.ts";
import { ask, delta, gathered, listen, sse } from "./support.ts";

const cases = JSON.parse(readFileSync(new URL("../cases/streams.json", import.meta.url), "utf8"));
const seed = 20270102;

function assemble(pieces) {
  const decoder = chat.createDecoder(() => {});
  const reader = bodyReader(decoder.add);
  try {
    if (!pieces.some((piece) => reader.read(piece))) reader.end();
    return gathered(decoder.reply(0));
  } catch (failure) {
    return failure;
  }
}

function verdictOn(result) {
  if (result instanceof ProviderFailure) {
    return { toolCalls: [], outcome: result.retry !== "never" || result.code === "cut_off" ? "retry" : "error" };
  }
  const toolCalls = result.calls.map((call) => ({ name: call.name, arguments: JSON.parse(call.arguments) }));
  return { text: result.text, toolCalls, outcome: "ok" };
}

function splitAt(whole, points) {
  const ends = [...points.map((point) => point % (whole.length + 1)).sort((a, b) => a - b), whole.length];
  return ends.map((end, index) => whole.slice(ends[index - 1] ?? 0, end));
}

test.for(cases)("$name gives the same result wherever it is split", ({ sse, expect: expected }) => {
  const verdicts = Array.from(sse, (_, point) => JSON.stringify(verdictOn(assemble(splitAt(sse, [point])))));
  expect([...new Set(verdicts)].map((verdict) => JSON.parse(verdict))).toEqual([expected]);
});

test.for(cases)("$name survives a socket that splits its bytes, inside characters too", async (example) => {
  const bytes = Buffer.from(example.sse);
  const insideCharacters = [...bytes.keys()].filter((index) => bytes[index] >= 0x80);
  const server = createServer(async (_request, response) => {
    for (const piece of splitAt(bytes, [...insideCharacters, ...fc.sample(fc.nat(), { seed, numRuns: 40 })])) {
      response.write(piece);
      await setImmediate();
    }
    response.end();
  });
  const result = await ask(`http://127.0.0.1:${await listen(server)}`).catch((failure) => failure);
  expect(verdictOn(result)).toEqual(example.expect);
});

/** How services label the fragment number `part` of call number `index`. */
const DIALECTS = [
  (index, part, name) => (part === 0 ? { index, id: `c${index}`, name } : { index }),
  (index, part, name) => (part === 0 ? { id: `c${index}`, name } : {}),
  (index, part, name) => (part === 0 ? { index: 0, id: `c${index}`, name } : { index: 0, id: "", name: null }),
  (index, part, name) => ({ index, id: `c${index}-${part}`, name: part === 0 ? name : "" }),
  (index, _part, name) => ({ index, id: `c${index}`, name }),
  (_index, _part, name) => ({ index: 0, id: "shared", name }),
];

test("any calls, in any dialect and any fragments, come out as they went in", () => {
  const args = fc.dictionary(fc.string(), fc.string({ unit: "binary" })).map((fields) => JSON.stringify(fields));
  const calls = fc.array(fc.record({ name: fc.constantFrom("read", "shell"), arguments: args }), { minLength: 1 });
  const points = fc.array(fc.nat());
  const lineEnds = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.property(calls, fc.constantFrom(...DIALECTS), points, lineEnds, (calls, label, points, end) => {
    const fragments = calls.flatMap((call, index) =>
      splitAt(call.arguments, points).map((piece, part) => {
        const { name, ...labels } = label(index, part, call.name);
        return delta({ tool_calls: [{ ...labels, function: { name, arguments: piece } }] });
      }),
    );
    const body = sse(...fragments, delta({}, "tool_calls")).replaceAll("\n", end);
    expect(assemble(splitAt(body, points)).calls.map(({ id, ...call }) => call)).toEqual(calls);
  });
  fc.assert(property, { seed, numRuns: 200 });
});

test("chunks of any shape give a well-formed reply or a named failure", () => {
  const junk = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant("\ud83d"));
  const some = (fields) => fc.oneof(junk, { weight: 6, arbitrary: fc.record(fields, { requiredKeys: [] }) });
  const call = some({ index: junk, id: junk, function: some({ name: junk, arguments: junk }) });
  const fields = some({ content: junk, reasoning: junk, reasoning_details: junk, tool_calls: fc.array(call) });
  const chunk = some({ choices: fc.array(some({ delta: fields, finish_reason: junk })), usage: junk, model: junk });
  const property = fc.property(fc.array(chunk), (chunks) => {
    const result = assemble([sse(...chunks, delta({}, "stop"))]);
    if (result instanceof Error) return result instanceof ProviderFailure;
    return [result.text, ...result.calls.map((call) => call.arguments)].every((text) => text.isWellFormed());
  });
  fc.assert(property, { seed, numRuns: 200 });
});
