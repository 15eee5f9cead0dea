import { hash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bodyOf, createBodyHasher, encodeFrame, encodeMessage } from "../../src/model/body.ts";
import { chat } from "../../src/model/chat/wire.ts";
import { wireOf } from "../../src/model/wires.ts";
import { blocksOf, storedReply } from "../../src/protocol/stored.ts";
import { entryOf } from "../../src/session/context/entry.ts";
import { piecesOf } from "../../src/session/context/view.ts";
import { ledgerPath, readLedger } from "../../src/session/ledger/ledger.ts";
import { formatLine, wholeRecords } from "../../src/system/jsonl.ts";
import { says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const CALLS = '"tool_calls":[{"id":"a","type":"function","function":{"name":"read","arguments":"{}"},"extra":1}]';

function sentBytes(record, patch) {
  const part = patch ? { id: "m1", rule: "repair", patch } : "m1";
  const entry = entryOf(part, new Map([["m1", { id: "m1", role: "assistant", ...record }]]));
  return piecesOf({}, [entry])[0].bytes.toString();
}

test("only the chat wire and the stored format name the fields of Chat Completions", () => {
  const fields =
    /tool_calls\b(?!\?)|tool_call_id|\.function\b|image_url|reasoning_content|stream_options|finish_reason/;
  const files = readdirSync("src", { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  const others = files.filter((path) => /\.tsx?$/.test(path) && !/(providers|model)\/|^protocol\/stored/.test(path));
  expect(others.filter((path) => fields.test(readFileSync(join("src", path), "utf8")))).toEqual([]);
});

test.for([
  [{ reasoning: "r" }, undefined, `"reasoning":"r",${CALLS}`],
  [{ reasoning: "r" }, { reasoning_content: "" }, `"reasoning":"r",${CALLS},"reasoning_content":""`],
  [{ reasoning_content: "r" }, { reasoning_content: "" }, `"reasoning_content":"",${CALLS}`],
  [{ encrypted_content: "e", reasoning: "r" }, { reasoning: null }, `"encrypted_content":"e",${CALLS}`],
])("a recorded reply is sent with its fields in the released order (%#)", ([reasoning, patch, fields]) => {
  const record = { content: "Hi", ...JSON.parse(`{${CALLS}}`), reasoning };
  expect(sentBytes(record, patch)).toBe(`,{"role":"assistant","content":"Hi",${fields}}`);
});

test("another wire's reasoning and state are stored whole, and the chat wire does not send them", () => {
  const state = { wire: "other", data: { signature: "secret" } };
  const blocks = [
    { type: "reasoning", text: "secret thought" },
    { type: "text", text: "Hi" },
    { type: "state", state },
    { type: "call", call: { id: "a", name: "read", arguments: "{}", state } },
  ];
  const record = JSON.parse(JSON.stringify({ role: "assistant", ...storedReply(blocks) }));
  expect(blocksOf(record)).toEqual(blocks);
  expect(sentBytes(record)).not.toContain("secret");
});

test("a body whose frame opens an empty list is JSON, and hashes alike as it grows", () => {
  const hashOf = createBodyHasher();
  let pieces = [encodeFrame(chat, { model: "m", options: {}, tools: [] })];
  for (const text of ["one", "two"]) {
    pieces = [...pieces, encodeMessage(chat, { role: "user", blocks: [{ type: "text", text }] })];
    expect(JSON.parse(bodyOf(pieces)).messages.at(-1)).toEqual({ role: "user", content: text });
    expect(hashOf(pieces)).toBe(hash("sha256", bodyOf(pieces)));
  }
});

test("a frame names its wire, and a session whose frame names none extends its last request", async () => {
  const app = await startSession([says("One."), says("Two.")]);
  await app.turn("one");
  const { folder } = app.session;
  const [first] = wholeRecords(readLedger(folder, "context"));
  expect(first.frame.wire).toBe("chat");
  const unnamed = formatLine({ ...first, frame: { ...first.frame, wire: undefined } });

  await app.restart(() => writeFileSync(ledgerPath(folder, "context"), unnamed));
  await app.turn("two");

  const [, second] = wholeRecords(readLedger(folder, "context"));
  expect([second.keep, second.cut, second.frame]).toEqual([1, undefined, undefined]);
  app.expectAccounted();
});

test("a wire that this version does not know is named", () => {
  expect(() => wireOf("later")).toThrow(/"later".*Upgrade/);
});
