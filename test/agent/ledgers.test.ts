import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { auditSession, sentRequests } from "../../src/session/ledger/audit.ts";
import { listSessions } from "../../src/session/ledger/sessions.ts";
import { openSession } from "../../src/session/session.ts";
import { formatLine, readLines, readLinesBackwards, wholeRecords } from "../../src/system/jsonl.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const LEDGERS = ["messages", "trace", "context", "inbox"];

async function finishedSession() {
  const reads = ["a", "b", "c"].map((path) => calls("read_file", { path }));
  const app = await startSession([...reads, says("Read them.")], { files: { a: "alpha", b: "测试", c: "gamma" } });
  await app.turn("Read the files");
  return app;
}

function changeLines(path: string, change: (lines: string[]) => void) {
  const lines = readFileSync(path, "utf8").split("\n");
  change(lines);
  writeFileSync(path, lines.join("\n"));
}

test("damaged-log: a torn last line costs that record alone, and the person is told", async () => {
  const app = await finishedSession();

  await app.restart(() => appendFileSync(app.ledger("messages"), '{"id":"m9","ro'));
  expect(app.warnings()).toEqual([expect.stringContaining("1 damaged record")]);
  await app.turn("继续");
  await app.restart();
  await app.turn("again");

  const sent = app.model.requests.at(-1).messages.map((message) => message.content);
  expect(sent).toEqual(
    expect.arrayContaining(["Read the files", "alpha", "测试", "gamma", "Read them.", "继续", "again"]),
  );
  app.expectAccounted();
});

test.each([1, 2, 3, 4, 7, 8])("with message %i damaged, the session goes on and the audit names it", async (line) => {
  const app = await finishedSession();

  await app.restart(() => changeLines(app.ledger("messages"), (lines) => lines.splice(line - 1, 1, "\0garbage")));

  expect(await app.turn("继续")).toMatchObject({ reason: "completed" });
  expect(app.model.refusals).toEqual([]);
  expect(auditSession(app.session.folder).faults[0]).toMatchObject({ file: "messages.jsonl", id: `m${line}` });
});

test("a damaged context record costs its own request alone", async () => {
  const app = await finishedSession();

  changeLines(app.ledger("context"), (lines) => lines.splice(1, 1, "garbage"));

  expect(sentRequests(app.session.folder).map((request) => request.body()?.toString())).toEqual(
    app.model.bodies.toSpliced(1, 1),
  );
});

test("the audit notices any one changed character, in any ledger", async () => {
  const app = await finishedSession();

  fc.assert(
    fc.property(fc.constantFrom(...LEDGERS), fc.nat(), (name, place) => {
      const original = readFileSync(app.ledger(name), "utf8");
      const index = place % (original.length - 1);
      writeFileSync(
        app.ledger(name),
        original.slice(0, index) + (original[index] === "7" ? "8" : "7") + original.slice(index + 1),
      );
      const { faults } = auditSession(app.session.folder);
      writeFileSync(app.ledger(name), original);
      expect(faults[0]?.file).toBe(`${name}.jsonl`);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("the audit notices a changed message whose checksum was made again, and a removed line", async () => {
  const app = await finishedSession();

  changeLines(app.ledger("messages"), (lines) => {
    const { sum, ...record } = JSON.parse(lines[2]);
    lines[2] = formatLine({ ...record, content: "alphA" }).trim();
  });
  expect(auditSession(app.session.folder).faults[0]).toMatchObject({ file: "context.jsonl", id: "c2" });

  changeLines(app.ledger("messages"), (lines) => lines.splice(-2, 1));
  expect(auditSession(app.session.folder).faults).toContainEqual(
    expect.objectContaining({ problem: "it names m8, which is missing" }),
  );
});

test("ledgers that an editor saved with a BOM, CRLF and no last newline read the same", async () => {
  const app = await finishedSession();

  await app.restart(() => {
    for (const name of LEDGERS)
      writeFileSync(
        app.ledger(name),
        `\uFEFF${readFileSync(app.ledger(name), "utf8").trim().replaceAll("\n", "\r\n")}`,
      );
  });
  await app.turn("again");

  expect(app.warnings()).toEqual([]);
  app.expectAccounted();
});

test("any bytes read the same forwards and backwards, and whole records among them survive", () => {
  const path = join(scratchFolder(), "log.jsonl");
  const record = fc
    .tuple(fc.string({ unit: "grapheme" }), fc.constantFrom(1, 1, 1, 40_000))
    .map(([text, times]) => ({ text: text.repeat(times) }));
  fc.assert(
    fc.property(fc.array(fc.oneof(record, fc.uint8Array())), fc.uint8Array(), (lines, tail) => {
      const bytes = lines.flatMap((line) =>
        line instanceof Uint8Array ? [line, Buffer.from("\n")] : [Buffer.from(formatLine(line))],
      );
      writeFileSync(path, Buffer.concat([...bytes, tail]));
      expect([...readLinesBackwards(path)].reverse()).toEqual([...readLines(path)]);
      expect([...wholeRecords(readLines(path))]).toEqual(lines.filter((line) => !(line instanceof Uint8Array)));
    }),
    { seed: 5, numRuns: 100 },
  );
});

test.each(["lost", "damaged"])("a %s meta.json is rebuilt", async (fate) => {
  const app = await finishedSession();
  app.session.rename("Reading");
  const { title, model, usage, updated_at } = app.session.meta();
  const path = join(app.session.folder, "meta.json");

  await app.restart(() => (fate === "lost" ? rmSync(path) : writeFileSync(path, "{")));

  expect(listSessions(app.workspace)).toMatchObject([{ id: app.session.id, title, model, usage, updated_at }]);
  await app.turn("again");
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({ title: "Reading" });
});

test("of writers who open a session together, at most one gets it", async () => {
  const app = await finishedSession();
  const open = () => openSession({ workspace: app.workspace, home: app.home, id: app.session.id });
  await expect(open()).rejects.toThrow(`in use by another process (${process.pid})`);

  await app.session.close();
  const opened = (await Promise.allSettled([open(), open(), open()])).filter(
    (attempt) => attempt.status === "fulfilled",
  );

  expect(opened.length).toBeLessThanOrEqual(1);
  app.session = opened[0]?.value ?? (await open());
});

test("a ledger from a newer release is refused and left alone", async () => {
  const app = await finishedSession();
  appendFileSync(app.ledger("trace"), formatLine({ v: 2, id: "e99" }));
  const before = readFileSync(app.ledger("trace"), "utf8");

  await expect(app.restart()).rejects.toThrow("newer Longhaul");
  expect(readFileSync(app.ledger("trace"), "utf8")).toBe(before);
});
