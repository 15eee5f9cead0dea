// Plays recorded streams through the wires, and checks that all which they streamed is in the reply and is sent back.
// Usage: node scripts/check-streams.ts FOLDER. A file is named `API-anything.jsonl` or `.jsonl.gz`, with one event's data a line.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { callsIn, reasoningIn, textIn } from "../src/protocol/messages.ts";
import { raw, startModel } from "../test/support/model.ts";
import { askOn, replayed } from "../test/support/wires.ts";

const LAST_EVENTS = /^(message_stop|response\.(completed|incomplete|failed))$/;
const STREAMED = ["text", "thinking", "partial_json", "content", "reasoning_content", "reasoning"];

function repliesIn(path) {
  const bytes = readFileSync(path);
  const lines = String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes).split("\n");
  const replies = [[]];
  for (const event of lines.filter((line) => line.trim()).map((line) => JSON.parse(line))) {
    replies.at(-1).push(event);
    if (LAST_EVENTS.test(event.type)) replies.push([]);
  }
  return replies.filter((events) => events.length > 0);
}

function piecesIn(event) {
  const delta = event.delta ?? event.choices?.[0]?.delta ?? {};
  const args = delta.tool_calls?.map((call) => call.function?.arguments) ?? [];
  return [delta, ...STREAMED.map((field) => delta[field]), ...args].filter((piece) => typeof piece === "string");
}

async function check(api, events) {
  await using model = await startModel([raw(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""))]);
  const reply = await askOn(api, model.url).catch((failure) => failure);
  if (reply instanceof Error) return `fails with ${reply.code}: ${reply.message}`;
  const { blocks, usage, finish } = reply;
  const [text, reasoning, calls] = [textIn(blocks), reasoningIn(blocks), callsIn(blocks)];
  const sentBack = JSON.stringify(replayed(api, blocks));
  const kept = [text, reasoning, ...calls.map((call) => call.arguments), sentBack].join("");
  const seals = events.map(
    ({ type, delta, item }) => delta?.signature ?? (/done$/.test(type) && item?.encrypted_content),
  );
  const lost = [
    ...events.flatMap(piecesIn).filter((piece) => !kept.includes(piece)),
    ...seals.filter((seal) => seal && !sentBack.includes(seal)),
  ];
  if (lost.length > 0) process.exitCode = 1;
  const sizes = `${text.length} of text, ${reasoning.length} of reasoning, ${calls.length} calls`;
  return lost.length > 0 ? `LOST ${JSON.stringify(lost[0])}` : `${finish}: ${sizes}, ${JSON.stringify(usage)}`;
}

const folder = process.argv[2];
for (const name of readdirSync(folder)) {
  const api = /^(chat|anthropic|responses)-/.exec(name)?.[1];
  for (const events of api ? repliesIn(join(folder, name)) : []) console.log(`${name}  ${await check(api, events)}`);
}
