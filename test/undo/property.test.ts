import * as fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyUndo, previewUndo } from "../../src/workspace/undo/undo.ts";
import { scratchFolder } from "../support/folder.ts";
import { beginTurn, picture } from "./support.ts";

// Few names, so that the agent and the person keep meeting.
const path = fc.array(fc.constantFrom("a", "b", "c d"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const verb = fc.constantFrom(
  "write",
  "write",
  "append",
  "sneak",
  "remove",
  "rename",
  "folder",
  "chmod",
  "link",
  "swap",
);
const edit = fc.record({ verb, path, other: path, byte: fc.integer({ min: 0, max: 3 }) });
const edits = (maxLength) => fc.array(edit, { minLength: 1, maxLength });
const move = fc.oneof(
  { weight: 3, arbitrary: fc.record({ by: fc.constant("command"), edits: edits(4) }) },
  { weight: 2, arbitrary: fc.record({ by: fc.constant("person"), edits: edits(2) }) },
  // The person edits while a file tool is at work on another path.
  { weight: 2, arbitrary: fc.record({ by: fc.constant("tool"), path, edits: fc.array(edit, { maxLength: 1 }) }) },
);
const story = fc.record({
  tree: edits(12),
  moves: fc.array(move, { minLength: 1, maxLength: 7, size: "max" }),
  later: fc.array(edit, { maxLength: 2 }),
});

function passesNoLink(root, name) {
  const parts = name.split("/");
  return parts.every((_, index) => !isLink(join(root, ...parts.slice(0, index))));
}

function isLink(file) {
  try {
    return fs.lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}

function perform(root, outside, { verb, path, other, byte }) {
  const file = join(root, path);
  const bytes = Buffer.from([0xff, 0, 13, 10, byte]);
  const replaces = ["remove", "rename", "link", "swap"].includes(verb);
  if (!passesNoLink(root, path) || !passesNoLink(root, other) || (isLink(file) && !replaces)) return;
  try {
    fs.mkdirSync(dirname(file), { recursive: true });
    const wasFolder = fs.lstatSync(file, { throwIfNoEntry: false })?.isDirectory();
    if (["remove", "link", "swap"].includes(verb)) fs.rmSync(file, { recursive: true, force: true });
    if (verb === "write" || (verb === "swap" && wasFolder)) fs.writeFileSync(file, bytes);
    if (verb === "folder" || (verb === "swap" && !wasFolder)) fs.mkdirSync(file);
    if (verb === "append") fs.appendFileSync(file, bytes);
    if (verb === "rename") fs.renameSync(file, join(root, other));
    if (verb === "chmod") fs.chmodSync(file, [0o700, 0o755, 0o750, 0o711][byte]);
    if (verb === "link") fs.symlinkSync(byte < 2 ? outside : "nowhere", file);
    if (verb === "sneak") {
      // The same size and the same modification time.
      const { atime, mtime, size } = fs.statSync(file);
      fs.writeFileSync(file, Buffer.alloc(size, byte));
      fs.utimesSync(file, atime, mtime);
    }
  } catch (error) {
    // An edit that the tree does not allow fails, as it would in a shell.
    if (!["ENOENT", "ENOTDIR", "EISDIR", "EEXIST", "ENOTEMPTY", "EINVAL", "EPERM"].includes(error.code)) throw error;
  }
}

const related = (a, b) => a === b || a.startsWith(`${b}/`) || b.startsWith(`${a}/`);

/** Plays the story, and returns who changed each path, in order, by looking at the whole tree around every edit. */
async function play(scope, outside, { moves, later }) {
  const history = new Map();
  function act(by, list) {
    const before = picture(scope.workspace);
    for (const each of list) perform(scope.workspace, outside, each);
    const after = picture(scope.workspace);
    for (const name of Object.keys({ ...before, ...after })) {
      if (before[name] === after[name]) continue;
      history.set(name, [...(history.get(name) ?? []), { by, from: before[name], to: after[name] }]);
    }
  }

  const turn = beginTurn(scope);
  // All that the person does between two looks is one change, as far as anyone can tell.
  let waiting = [];
  for (const move of moves) {
    if (move.by === "person") {
      waiting.push(...move.edits);
      continue;
    }
    act("person", waiting);
    waiting = [];
    if (move.by === "command") await turn.call(() => act("agent", move.edits));
    else {
      const top = move.path.split("/")[0];
      const elsewhere = move.edits.filter((each) => !related(top, each.path) && !related(top, each.other));
      await turn.call(() => {
        act("agent", [{ verb: "write", path: move.path, other: "a", byte: 9 }]);
        act("person", elsewhere);
      }, [move.path]);
    }
  }
  act("person", waiting);
  await turn.finish();
  act("person", later);
  return history;
}

function checkPath(name, steps, { before, after, conflicts, history }) {
  const first = steps.findIndex(({ by }) => by === "agent");
  if (first < 0 || conflicts.includes(name)) return expect(after[name], `${name} is kept`).toBe(before[name]);

  const kept = after[name]?.startsWith("folder") && Object.keys(after).some((other) => other.startsWith(`${name}/`));
  const lastPerson = steps.findLastIndex(({ by }) => by === "person");
  const wanted = [steps[first].from];
  // The person's last word stands, unless it only put back what the agent had left.
  if (lastPerson > first) {
    const agentsLast = steps.slice(0, lastPerson).findLast(({ by }) => by === "agent");
    if (steps[lastPerson].to !== agentsLast.to) wanted.length = 0;
    wanted.push(steps[lastPerson].to);
    const personsWork = steps.filter(({ by }, index) => by === "person" && index > first);
    if (personsWork.length > 1) wanted.push(...personsWork.map(({ to }) => to));
  }
  if (kept && wanted.includes(undefined)) return expect(hasPersonNear(history, name), `${name} stays`).toBe(true);
  expect(wanted, `${name} is restored`).toContain(after[name]);
}

function hasPersonNear(history, name) {
  return [...history].some(([other, steps]) => related(name, other) && steps.some(({ by }) => by === "person"));
}

/** Whether the agent removed one path and put what it had held at the other. */
function wasRenamed(history, oldName, newName) {
  const agents = (name) => (history.get(name) ?? []).filter(({ by }) => by === "agent");
  const content = (state) => state?.replace(/^file \d+ /, "file ");
  const held = agents(oldName).flatMap(({ from }) => content(from) ?? []);
  const isGone = agents(oldName).at(-1).to === undefined;
  return oldName !== newName && isGone && agents(newName).some(({ to }) => held.includes(content(to)));
}

test("undo restores the bytes or reports a conflict, never loses the person's, and can be taken back", async () => {
  const seen = { restored: 0, conflicts: 0 };
  const scratch = scratchFolder();
  const property = fc.asyncProperty(story, async (tale) => {
    const [workspace, home, outside] = ["w", "h", "o"].map((name) => fs.mkdtempSync(join(scratch, name)));
    const scope = { workspace, home, sessionId: "s1" };
    for (const each of tale.tree) perform(workspace, outside, each);
    const history = await play(scope, outside, tale);

    const before = picture(workspace);
    const preview = await previewUndo(scope);
    expect(picture(workspace)).toEqual(before);
    const { undo_id, ...report } = await applyUndo(scope);
    expect(report).toEqual(preview);

    const after = picture(workspace);
    const conflicts = report.conflicts.map((conflict) => conflict.path);
    for (const name of Object.keys({ ...before, ...after, ...Object.fromEntries(history) })) {
      checkPath(name, history.get(name) ?? [], { before, after, conflicts, history });
    }
    for (const { path, why } of report.conflicts) {
      const names = why === "renamed" ? conflicts.filter((other) => wasRenamed(history, path, other)) : [path];
      expect(
        names.some((name) => hasPersonNear(history, name)),
        `${path} is a real conflict`,
      ).toBe(true);
    }
    expect(fs.readdirSync(outside)).toEqual([]);

    if (undo_id) expect((await applyUndo(scope, { turn_id: undo_id })).conflicts).toEqual([]);
    expect(picture(workspace)).toEqual(before);
    seen.restored += report.restored.length;
    seen.conflicts += conflicts.length;
  });

  await fc.assert(property, {
    seed: Number(process.env.UNDO_SEED ?? 5),
    numRuns: Number(process.env.UNDO_RUNS ?? 100),
  });
  expect(seen.restored).toBeGreaterThan(100);
  expect(seen.conflicts).toBeGreaterThan(10);
}, 300_000);
