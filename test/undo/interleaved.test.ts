import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { listChanges } from "../../src/workspace/undo/changes.ts";
import { forgetSession } from "../../src/workspace/undo/forget.ts";
import { listRemoved, recoverRemoved } from "../../src/workspace/undo/removed.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";
import { scratchFolder } from "../support/folder.ts";
import { beginTurn, picture } from "./support.ts";

// Every line that anyone writes is unique, so each of the person's can be looked for afterwards.
const file = fc.constantFrom("a", "b", "c");
const place = fc.nat(20);
const typing = fc.record({ file, place });
const edit = fc.record({
  verb: fc.constantFrom("insert", "insert", "replace", "remove", "rename"),
  file,
  other: file,
  place,
});
const move = fc.oneof(
  fc.record({ by: fc.constant("person"), typing }),
  fc.record({
    by: fc.constant("agent"),
    edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
    during: fc.option(typing, { freq: 2 }),
  }),
  fc.record({ by: fc.constant("undo"), pick: place, rewind: fc.boolean(), force: fc.boolean(), all: fc.boolean() }),
);

const readLines = (path): string[] => (existsSync(path) ? (readFileSync(path, "utf8").match(/[^\n]*\n/g) ?? []) : []);
const personsLines = (root) =>
  new Set(
    Object.values(picture(root))
      .join("")
      .match(/person \d+\r\n/g),
  );

function insert(root, { file, place }, line, replacing = false) {
  const lines = readLines(join(root, file));
  const at = place % (lines.length + 1);
  lines.splice(at, replacing && !lines[at]?.startsWith("person") ? 1 : 0, line);
  writeFileSync(join(root, file), lines.join(""));
}

/** The agent moves the person's lines about, but destroys none, so that any loss is the undo's. */
function perform(root, each, line) {
  const [path, other] = [join(root, each.file), join(root, each.other)];
  if (each.verb === "insert" || each.verb === "replace") insert(root, each, line, each.verb === "replace");
  if (each.verb === "remove" && !readLines(path).join("").includes("person")) rmSync(path, { force: true });
  if (each.verb === "rename" && existsSync(path) && !existsSync(other)) renameSync(path, other);
}

test("through any mix of the agent's edits, the person's and undos, the person's lines are kept or can be got back", async () => {
  const scratch = scratchFolder();
  const seen = { merged: 0, meanwhile: 0, recovered: 0 };
  const realNow = Date.now;
  let skipped = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => realNow() + skipped);
  onTestFinished(() => clock.mockRestore());

  const property = fc.asyncProperty(fc.array(move, { minLength: 6, maxLength: 14, size: "max" }), async (moves) => {
    const [workspace, home] = ["w", "h"].map((name) => mkdtempSync(join(scratch, name)));
    const scope = { workspace, home, sessionId: "s1" };
    for (const name of ["a", "b"])
      writeFileSync(join(workspace, name), [1, 2, 3].map((n) => `${name} ${n}\r\n`).join(""));
    const typed = new Set<string>();
    // Once the person has chosen to undo a line, it comes and goes with that undo.
    const givenUp = new Set<string>();
    let count = 0;
    function type(where) {
      const line = `person ${++count}\r\n`;
      insert(workspace, where, line);
      typed.add(line);
    }

    for (const [index, each] of moves.entries()) {
      skipped += 2;
      if (each.by === "person") type(each.typing);
      if (each.by === "agent") {
        const turn = beginTurn(scope, `t${index}`);
        await turn.call(() => each.edits.forEach((one) => void perform(workspace, one, `agent ${++count}\r\n`)));
        if (each.during) {
          await turn.call(() => {
            type(each.during);
            skipped += 3000;
          });
        }
        await turn.finish();
      }
      const { turns } = await listChanges(scope);
      const target = each.by === "undo" && turns[each.pick % turns.length];
      if (!target) continue;
      const before = personsLines(workspace);
      const which = each.rewind ? { rewind: { since: target.at, turn_ids: [] } } : { turn_id: target.turn_id };
      const report = await applyUndo(scope, { ...which, force: each.force, include: each.all ? "all" : undefined });
      const after = personsLines(workspace);
      const lost = [...before].filter((line) => !after.has(line));
      if (each.force || each.all) for (const line of lost) givenUp.add(line);
      expect(
        lost.filter((line) => !givenUp.has(line)),
        "nothing goes without a choice",
      ).toEqual([]);
      seen.meanwhile += report.meanwhile?.length ?? 0;
      seen.merged += report.restored.filter(({ path }) =>
        readLines(join(workspace, path)).some((line) => typed.has(line)),
      ).length;
    }

    const kept = personsLines(workspace);
    await forgetSession(scope);
    for (const { path, undo_id } of await listRemoved(scope)) await recoverRemoved(scope, path, undo_id);
    expect(personsLines(workspace)).toEqual(typed);
    seen.recovered += typed.size - kept.size;
  });

  await fc.assert(property, {
    seed: Number(process.env.UNDO_SEED ?? 14),
    numRuns: Number(process.env.UNDO_RUNS ?? 60),
  });
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(5);
}, 300_000);
