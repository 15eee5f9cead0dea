import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { removeSession } from "../../src/session/ledger/remove.ts";
import { listSessions } from "../../src/session/ledger/sessions.ts";
import { openSession } from "../../src/session/session.ts";
import { openAppender } from "../../src/system/appender.ts";
import { writeAtomically } from "../../src/system/atomic-write.ts";
import { loadConfig } from "../../src/system/config.ts";
import { documentTable, openDatabase } from "../../src/system/database.ts";
import { readLines } from "../../src/system/jsonl.ts";
import { deleteKey, loadKey, saveKey } from "../../src/system/keys.ts";
import { lockFolder } from "../../src/system/lock.ts";
import { findProgram } from "../../src/system/process-environment.ts";
import { saveProfile } from "../../src/system/profiles.ts";
import { scratchFolder } from "../support/folder.ts";
import { scratchScope } from "../undo/support.ts";

test("an atomic write waits for a brief reader, such as a virus scanner", async () => {
  const folder = scratchFolder({ a: "old" });
  const reader = new Worker(
    `const { parentPort, workerData } = require("node:worker_threads");
     const file = require("node:fs").openSync(workerData);
     parentPort.postMessage("open");
     setTimeout(() => require("node:fs").closeSync(file), 200);`,
    { eval: true, workerData: join(folder, "a") },
  );
  await once(reader, "message");
  writeAtomically(join(folder, "a"), "new", 0o600);
  assert.deepEqual([readdirSync(folder), readFileSync(join(folder, "a"), "utf8")], [["a"], "new"]);
});

test("a ledger is appended to and synced, also after a torn line", () => {
  const path = join(scratchFolder(), "a.jsonl");
  for (const n of [1, 2]) {
    const ledger = openAppender(path);
    ledger.append({ n });
    ledger.sync();
    ledger.close();
    appendFileSync(path, '{"n":');
  }
  const whole = (n) => ({ state: "whole", record: { n } });
  assert.deepEqual([...readLines(path)], [whole(1), { state: "torn" }, whole(2), { state: "torn" }]);
});

test("a lock has one holder, and a dead process does not keep it", async () => {
  const folder = scratchFolder({ "lock-4-0123456789ab": "" });
  const lock = await lockFolder(folder);
  assert.equal(lock.state, "held");
  assert.deepEqual(await lockFolder(folder.toUpperCase()), { state: "busy", pid: process.pid });
  lock.release();
  assert.deepEqual(readdirSync(folder), []);
});

test("config.json is read as Windows PowerShell saves it, and written back", async () => {
  const home = scratchFolder();
  writeFileSync(join(home, "config.json"), '\uFEFF{\r\n"maxSteps": 7\r\n}\r\n', "utf16le");
  await saveProfile(home, "mine", { baseUrl: "http://127.0.0.1/v1", model: "m" });
  const { maxSteps, profile } = await loadConfig(home);
  assert.deepEqual([maxSteps, profile], [7, "mine"]);
});

test("a key goes to the Credential Manager, and not to a file", async () => {
  const home = scratchFolder();
  assert.equal(await saveKey(home, "model", "sk-test-key"), "keychain");
  assert.equal(await loadKey(home, "model"), "sk-test-key");
  assert.doesNotMatch(readFileSync(join(home, "keys.json"), "utf8"), /sk-test/);
  await deleteKey(home, "model");
  assert.equal(await loadKey(home, "model"), undefined);
});

test("a session keeps its input, opens under another spelling, and is deleted", async () => {
  const { workspace, home } = scratchScope();
  const first = await openSession({ workspace, home });
  first.send("你好");
  await first.close();
  const second = await openSession({ workspace: workspace.toUpperCase(), home, id: first.id });
  const pending = second.pending().map(({ text }) => text);
  await second.close();
  assert.deepEqual([second.folder, pending], [first.folder, ["你好"]]);
  await removeSession({ workspace, home }, first.id);
  assert.deepEqual(listSessions(workspace, home), []);
});

test("a session leaves .agent, and follows its folder to a new name", async () => {
  const home = scratchFolder({ "config.json": '{"ledgers": "workspace"}' });
  const parent = scratchFolder({ "old/a": "" });
  const { id, close } = await openSession({ workspace: join(parent, "old"), home });
  await close();
  writeFileSync(join(home, "config.json"), "{}");
  await (await openSession({ workspace: join(parent, "old"), home, id })).close();
  renameSync(join(parent, "old"), join(parent, "new"));

  assert.deepEqual(readdirSync(join(parent, "new")), ["a"]);
  assert.equal(listSessions(join(parent, "new"), home)[0]?.id, id);
});

test("a program is found in a quoted folder of Path", (context) => {
  const folder = scratchFolder({ "tool.exe": "" });
  const before = process.env.Path;
  context.after(() => Object.assign(process.env, { Path: before }));
  process.env.Path = `.;"${folder}"`;
  assert.equal(findProgram("tool"), join(folder, "tool.exe"));
});

test("the goal database commits, rolls back and opens again", async () => {
  // libsql keeps the file open until its statements are collected, so this folder cannot be removed here.
  const path = join(mkdtempSync(join(tmpdir(), "longhaul-数据-")), "a.db");
  const migrations = [documentTable("notes", ["id"])];
  const database = await openDatabase(path, migrations);
  const notes = database.table("notes", "id");
  database.transaction(() => notes.add({ id: "kept" }));
  assert.throws(() => database.transaction(() => [notes.add({ id: "lost" }), assert.fail()]));
  database.close();
  const again = await openDatabase(path, migrations);
  assert.deepEqual(again.table("notes", "id").all("true"), [{ id: "kept" }]);
  again.close();
});
