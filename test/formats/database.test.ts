import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openHomeDatabase } from "../../src/goals/kernel/database.ts";
import { connectClient, hostEngine } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";

const PARTS = ["goals", "attached", "connectors"] as const;
const dumpOf = (part: string) => join(import.meta.dirname, "releases/0.1.0", `${part}.sql`);
const oldFiles = (home: string) => readdirSync(home).filter((name) => /^(goals|attached|connectors)\.db/.test(name));

const HOLDER = `
  const Database = require("libsql");
  globalThis.held = JSON.parse(process.argv[1]).map(([path, dump]) => {
    const database = new Database(path);
    database.exec("PRAGMA journal_mode = WAL;" + require("node:fs").readFileSync(dump, "utf8"));
    return database;
  });
  console.log("ready");
  process.stdin.resume();`;

/** A process that has the files open as 0.1.0 does, with every record still in the write-ahead log. */
async function holdOldFiles(parts: readonly string[] = PARTS) {
  const home = scratchFolder();
  const files = parts.map((part) => [join(home, `${part}.db`), dumpOf(part)]);
  const child = spawn(process.execPath, ["-e", HOLDER, JSON.stringify(files)], { cwd: import.meta.dirname });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  async function kill() {
    child.kill("SIGKILL");
    await once(child, "close");
    return home;
  }
  return { home, kill };
}

async function open(home: string) {
  const database = await openHomeDatabase(home);
  onTestFinished(database.close);
  return database;
}

function expectAllRecords(database, part: string) {
  const inserts = [
    ...readFileSync(dumpOf(part), "utf8").matchAll(/^INSERT INTO "?(\w+)"? \(doc\) VALUES \('(.*)'\);$/gm),
  ];
  expect(inserts.length).toBeGreaterThan(1);
  for (const [table] of inserts.map((insert) => insert.slice(1))) {
    const docs = inserts.filter(([, name]) => name === table).map(([, , doc]) => JSON.parse(doc.replaceAll("''", "'")));
    expect(database.table(table, "").all("true ORDER BY rowid")).toMatchObject(docs);
  }
}

test("all that a killed 0.1.0 left in its three files arrives once, even if the move is cut short", async () => {
  const home = await (await holdOldFiles()).kill();
  expect(statSync(join(home, "goals.db-wal")).size).toBeGreaterThan(0);
  const copy = scratchFolder();
  cpSync(home, copy, { recursive: true });
  const database = await open(home);

  for (const part of PARTS) database.importOld(part);
  // As after a kill between the commit and the files' removal.
  cpSync(copy, home, { recursive: true });
  for (const part of PARTS) database.importOld(part);

  for (const part of PARTS) expectAllRecords(database, part);
  expect(oldFiles(home)).toEqual([]);
});

test("a file that another process still has open is left to it, and moved once it lets go", async () => {
  const { home, kill } = await holdOldFiles(["goals"]);
  const database = await open(home);

  expect(() => database.importOld("goals")).toThrow(/goals\.db.*locked.*left as it is/);
  expect(database.table("goals", "id").count("true")).toBe(0);
  await kill();
  database.importOld("goals");

  expectAllRecords(database, "goals");
});

test("a file with a damaged page gives none of its records", async () => {
  const home = await (await holdOldFiles(["goals"])).kill();
  const path = join(home, "goals.db");
  const elsewhere = await open(scratchFolder());
  // A move that fails has still folded the log into the file.
  expect(() => elsewhere.importFile(path, { version: 4, upgrade: "not SQL" })).toThrow("left as it is");
  const bytes = readFileSync(path);
  const page = bytes.lastIndexOf('"number":') & ~4095;
  writeFileSync(path, bytes.fill(0xff, page, page + 4096));
  const database = await open(home);

  expect(() => database.importOld("goals")).toThrow(/goals\.db.*malformed/);

  expect(database.table("goals", "id").count("true")).toBe(0);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

test("a damaged file holds up its own part alone, and a missing one holds up nothing", async () => {
  const home = await (await holdOldFiles(["goals"])).kill();
  const garbage = "not a database".repeat(100);
  writeFileSync(join(home, "connectors.db"), garbage);
  const { api } = connectClient((await hostEngine(home)).address);

  expect(await api["goal/list"]({})).toHaveLength(2);
  expect(await api["attach/list"]({})).toEqual([]);
  await expect(api["lark/apps"]({})).rejects.toThrow(/connectors\.db.*left as it is/);
  expect(readFileSync(join(home, "connectors.db"), "utf8")).toBe(garbage);
});
