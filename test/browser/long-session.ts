import { readMeta, writeMeta } from "../../src/session/ledger/meta.ts";
import { createSession, sessionFolder } from "../../src/session/ledger/sessions.ts";
import { openThread, type Thread } from "../../src/session/ledger/thread.ts";

export const MESSAGES_A_TURN = 10;

const SOURCE = "export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n";

/** Writes a finished session of this many messages with the product's own ledger code. Turn N says `marker-N-end` once. */
export async function writeLongSession(workspace: string, home: string, messages: number, title = "A long session") {
  const id = await createSession(workspace, home);
  const folder = sessionFolder({ workspace, home }, id);
  const thread = openThread(folder, id, () => {});
  for (let turn = 1; turn <= messages / MESSAGES_A_TURN; turn++) writeTurn(thread, turn);
  thread.close();
  writeMeta(folder, { ...readMeta(folder), title });
}

function writeTurn(thread: Thread, turn: number) {
  const turn_id = `t${turn}`;
  const start = thread.trace({ turn_id, event: "turn_start", model: "scripted" });
  const say: (body: Parameters<Thread["say"]>[2]) => { id: string } = (body) => thread.say(turn_id, start.id, body);

  say({ role: "user", author: "person", content: `Question ${turn}: check the totals in this part of the shop.` });
  for (let step = 1; step <= 4; step++) {
    const id = `call_${turn}_${step}`;
    const call = { name: "read_file", arguments: JSON.stringify({ path: `src/part-${turn}/file-${step}.js` }) };
    const content = SOURCE.repeat(8) + (step === 2 ? `// marker-${turn}-end\n` : "") + SOURCE.repeat(8);
    say({ role: "assistant", model: "scripted", content: "", tool_calls: [{ id, type: "function", function: call }] });
    say({ role: "tool", tool_call_id: id, is_error: false, content });
  }
  const content = `Answer ${turn}. The totals are **right**:\n\n- four files were read\n- each sums \`price\` once\n\n\`\`\`js\n${SOURCE}\`\`\``;
  const answer = say({ role: "assistant", model: "scripted", content });
  const usage = { input: 9000, cached: 8000, output: 200 };
  thread.trace({
    turn_id,
    event: "done",
    reason: "completed",
    through: answer.id,
    ms: 8000,
    steps: 4,
    refused: 0,
    usage,
  });
}
