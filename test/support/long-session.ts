import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { NO_USAGE } from "../../src/protocol/usage.ts";
import { formatLine } from "../../src/system/jsonl.ts";

const STEPS_A_TURN = 9;
const OUTPUT = "const value = compute(input); // 一行普通的代码\n".repeat(20);

/** Fills an empty session with turns of 20 messages each, far faster than running them. It records no requests. */
export function writeLongSession(folder: string, messageCount: number) {
  const lines = { messages: [] as string[], trace: [] as string[], inbox: [] as string[] };
  const letters = { messages: "m", trace: "e", inbox: "i" };
  const session_id = basename(folder);

  function add(ledger: keyof typeof lines, body: object) {
    const id = `${letters[ledger]}${lines[ledger].length + 1}`;
    lines[ledger].push(formatLine({ v: 1, id, at: Date.now(), ...body }));
    return id;
  }

  for (let turn = 1; lines.messages.length < messageCount; turn++) {
    const turn_id = `t_${turn}`;
    const trace = (body: object) => add("trace", { turn_id, ...body });
    const say = (trace_id: string, body: object) => add("messages", { session_id, turn_id, trace_id, ...body });
    const reply = (body: object) =>
      say(trace({ event: "llm_response", finish: "stop", usage: NO_USAGE, ms: 1 }), {
        role: "assistant",
        model: "scripted",
        ...body,
      });

    const text = `Task ${turn}: look through the code.`;
    const inbox_id = add("inbox", { op: "enqueue", text, author: "person", delivery: "steer" });
    for (const op of ["claim", "consumed"]) add("inbox", { op, input_id: inbox_id });
    trace({ event: "turn_start", model: "scripted" });
    say(trace({ event: "input", inbox_id }), { role: "user", content: text, author: "person", inbox_id });
    for (let step = 0; step < STEPS_A_TURN; step++) {
      const call_id = `call_${turn}_${step}`;
      const call = { name: "read_file", arguments: JSON.stringify({ path: `src/file${step}.ts` }) };
      const message_id = reply({ content: "", tool_calls: [{ id: call_id, type: "function", function: call }] });
      trace({ event: "step", message_id });
      const traceId = trace({ event: "tool_call", message_id, call_id, name: call.name, class: "read" });
      say(traceId, { role: "tool", tool_call_id: call_id, content: OUTPUT, is_error: false });
    }
    const through = reply({ content: `Answer ${turn}: the code is **sound**.` });
    trace({ event: "done", reason: "completed", steps: STEPS_A_TURN, refused: 0, usage: NO_USAGE, through, ms: 1 });
  }
  for (const [name, text] of Object.entries(lines)) writeFileSync(join(folder, `${name}.jsonl`), text.join(""));
}
