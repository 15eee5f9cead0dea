import { expect, test } from "vitest";
import { contentReader } from "../../src/model/chat/content.ts";
import { holdsCall } from "../../src/session/loop/text-calls.ts";
import { calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { delta, outcomeOf, stream } from "./support.ts";

function read(pieces) {
  const shown = { text: "", reasoning: "" };
  const reader = contentReader((kind, text) => (shown[kind] += text));
  for (const piece of pieces) reader.add(piece);
  const { text, thinking } = reader.end();
  return { text, reasoning: thinking?.text ?? "", shown };
}

test.for([
  ["<think>They want a greeting.</think>\n\nHello.", "Hello.", "They want a greeting."],
  ["\n<thinking>Is 1 < 2? <b>Yes</b></thinking>Yes </thinking>", "Yes </thinking>", "Is 1 < 2? <b>Yes</b>"],
  ["[THINK]a[0][/THINK]One", "One", "a[0]"],
  ["<think>Never closed </thi", "", "Never closed </thi"],
  ["Models write <think>this</think> first.", "Models write <think>this</think> first.", ""],
  ["<thin> is no tag", "<thin> is no tag", ""],
  ["<th", "<th", ""],
  ["Like so:\n```\n</think>\n```", "Like so:\n```\n</think>\n```", ""],
  ["Like so:\n<think>\na\n</think>\nb", "Like so:\n<think>\na\n</think>\nb", ""],
])("%j is told apart wherever it is split", ([content, text, reasoning]) => {
  const splits = [[...content], ...Array.from(content, (_, at) => [content.slice(0, at), content.slice(at)])];
  for (const pieces of splits) expect(read(pieces)).toEqual({ text, reasoning, shown: { text, reasoning } });
});

test("thinking whose opening tag was in the prompt is still no answer", () => {
  expect(read(["A greeting.\n</th", "ink>\n\nHello."])).toMatchObject({ text: "Hello.", reasoning: "A greeting." });
});

test("thinking alone is not a finished answer", async () => {
  expect(await outcomeOf(says("<think>Hm.</think>\n"))).toMatchObject({ code: "provider", retry: "few_times" });
});

const thought = { type: "thinking", thinking: [{ type: "text", text: "Add them." }] };

test.for([
  [["<think>Add them.</think>\n\nThe total", " is 42."], "<think>Add them.</think>\n\nThe total is 42."],
  [
    [[thought], [{ type: "text", text: "The total" }], " is 42."],
    [thought, { type: "text", text: "The total is 42." }],
  ],
])("thinking in the content is stored apart, and goes back as it came (%#)", async ([pieces, content]) => {
  const app = await startSession([
    stream(...pieces.map((piece) => delta({ content: piece })), delta({}, "stop")),
    says("Yes."),
  ]);
  await app.turn("Add");
  await app.turn("Sure?");
  expect(app.messages().find(({ role }) => role === "assistant")).toMatchObject({
    content: "The total is 42.",
    reasoning: { reasoning_text: "Add them." },
  });
  const sent = JSON.parse(app.model.bodies[1]).messages.find(({ role }) => role === "assistant");
  expect(sent).toEqual({ role: "assistant", content });
  app.expectAccounted();
});

const WRITTEN = "<tool_call>\n<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>\n</tool_call>";

test.for([
  [`I will read it.\n${WRITTEN}`, true],
  ['<tool_call>{"name": "read_file", "arguments": {"path": "a.txt"}}</tool_call>', true],
  ["<function=read_file>\n<parameter=path>a</parameter></function></tool_call>", true],
  ["<tool_call>read_file<arg_key>path</arg_key>", true],
  ['<minimax:tool_call>\n<invoke name="read_file">', true],
  ['[TOOL_CALLS]read_file{"path": "a"}', true],
  ["<|tool_call_begin|>functions.read_file:0", true],
  [`\`\`\`sh\nls\n\`\`\`\n${WRITTEN}`, true],
  [`For example:\n\`\`\`xml\n${WRITTEN}\n\`\`\`\nThat is all.`, false],
  [`~~~\n${WRITTEN}`, false],
  ['It writes `<tool_call>{"name": "x"}</tool_call>`.', false],
  ["Calls go between <tool_call> and </tool_call>.", false],
])("%j holds a call: %s", ([text, expected]) => {
  expect(holdsCall(text)).toBe(expected);
});

test("a call written as text is asked for again, with a warning", async () => {
  const app = await startSession([says(WRITTEN), calls("list_dir", {}), says("Empty.")]);
  expect(await app.turn("Read")).toMatchObject({ reason: "completed" });
  expect(app.model.bodies[1]).toContain("Make it again as a real tool call");
  expect(app.events.filter(({ type }) => type === "warning")).toMatchObject([{ i18n: { key: "model.call_as_text" } }]);
});

test("a server that never reads calls fails the turn, and is named as the cause", async () => {
  const app = await startSession(() => says(WRITTEN));
  const { reason, failure } = await app.turn("Read");
  expect([reason, app.model.bodies.length]).toEqual(["failed", 3]);
  expect(failure.message).toContain("the server is not reading them");
});
