import type { ServedMessage } from "../../model/index.ts";
import { FAULT, FIX } from "./project.ts";
import { WORDS, type Words } from "./words.ts";

export type ScriptedReply = { text: string; calls: { id: string; name: string; args: object }[] };

/** `expects` is what the result of its last call shows if the step went well. */
type Step = { text: string; calls: [name: string, args: object][]; expects: RegExp };

const CHECK: [string, object] = ["shell", { command: "node check.mjs" }];

function stepsOf(words: Words): Step[] {
  const reads = ["README.md", "check.mjs", "split.mjs"].map((path): [string, object] => ["read_file", { path }]);
  const edit = { path: "split.mjs", find: FAULT, replacement: FIX };
  return [
    { text: words.look, calls: reads, expects: /function split/ },
    { text: words.reproduce, calls: [CHECK], expects: /2 of 3 checks fail/ },
    { text: words.mend, calls: [["edit_file", edit]], expects: /^Edited/ },
    { text: words.prove, calls: [CHECK], expects: /All 3 checks pass/ },
    {
      text: words.record,
      calls: [["write_file", { path: "NOTES.md", content: words.note }]],
      expects: /^Created/,
    },
  ];
}

/**
 * The script's next reply. It follows the real results, so it survives a restart and never claims what did not happen.
 */
export function nextReply(messages: ServedMessage[]): ScriptedReply {
  const first = messages.find(({ role }) => role === "user")?.text ?? "";
  const words = /\p{sc=Han}/u.test(first) ? WORDS.zh : WORDS.en;
  if (first.startsWith('{"selection":')) return { text: words.explanation, calls: [] };

  const steps = stepsOf(words);
  const resultsOf = (index: number): ServedMessage[] =>
    messages.filter(({ callId }) => callId.startsWith(`demo_${index}_`));
  const index = steps.findIndex(({ expects }, at) => !resultsOf(at).some(({ text }) => expects.test(text)));
  const step = steps[index];
  if (!step) {
    const isSummedUp = messages.some(({ text }) => text === words.summary);
    return { text: isSummedUp ? words.over : words.summary, calls: [] };
  }
  if (resultsOf(index).at(-1) === messages.at(-1)) return { text: words.halted, calls: [] };
  const calls = step.calls.map(([name, args], at) => ({ id: `demo_${index}_${messages.length + at}`, name, args }));
  return { text: step.text, calls };
}
