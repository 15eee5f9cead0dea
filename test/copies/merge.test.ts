import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  applySnapshot,
  applyUndo,
  changesBetween,
  mergeSnapshots,
  patchBetween,
  readSnapshot,
  readSnapshotFile,
  snapshotFolder,
} from "../../src/workspace/index.ts";
import { scratchFolder } from "../support/folder.ts";
import { after, COMMIT_ALL, project, sh, text } from "./support.ts";

const LINES = "one\ntwo\nthree\nfour\nfive\nsix\n";
const FILES = { ".gitignore": "*.log\n", "a.txt": LINES, "dir/b.txt": "b\n", "pic.bin": "\0a", "out.log": "0\n" };
const edit = (path, from, to) => `sed s/${from}/${to}/ ${path} > t && mv t ${path}`;

async function merged(ours, theirs, options, setUp) {
  const owner = project(FILES, setUp);
  const base = await snapshotFolder(owner);
  const ids = { base, ours: await after(owner, base, ours), theirs: await after(owner, base, theirs) };
  const { snapshot, conflicts } = await mergeSnapshots(owner, ids, options);
  const keys = [...(await readSnapshot(owner, snapshot)).keys()];
  const files = Object.fromEntries(keys.map((key) => [key, readSnapshotFile(owner, snapshot, key)?.toString()]));
  return { files, conflicts, kinds: conflicts.map(({ path, kind }) => `${kind} ${path}`) };
}

test("lines merge, and an edit follows a rename made on either side", async () => {
  const renames = `mv a.txt dir/c.txt; ${edit("dir/c.txt", "one", "1")}`;
  for (const sides of [
    [renames, edit("a.txt", "six", "6")],
    [edit("a.txt", "six", "6"), renames],
  ]) {
    const { files, kinds } = await merged(...sides);
    expect([kinds, files["a.txt"], files["dir/c.txt"]]).toEqual([[], undefined, "1\ntwo\nthree\nfour\nfive\n6\n"]);
  }
});

test("a removed folder stays for what the other side put in it", async () => {
  const { files, kinds } = await merged("echo n > dir/new.txt", "rm -r dir");
  expect([kinds, files["dir/new.txt"], files["dir/b.txt"]]).toEqual([[], "n\n", undefined]);
});

test("conflicts come with both sides, and leave ours or show markers", async () => {
  const sides = [
    `${edit("a.txt", "two", "A")}; printf '\\0b' > pic.bin; echo c > dir/b.txt; echo f > x`,
    `${edit("a.txt", "two", "B")}; printf '\\0c' > pic.bin; rm -r dir; mkdir x; echo y > x/y`,
  ];
  const plain = await merged(...sides);
  expect(plain.kinds).toEqual(["text a.txt", "deleted dir/b.txt", "binary pic.bin", "type x", "type x/y"]);
  expect(plain.conflicts[0].text).toBe("<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs");
  expect(plain.files).toMatchObject({
    "a.txt": LINES.replace("two", "A"),
    "pic.bin": "\0b",
    "dir/b.txt": "c\n",
    x: "f\n",
  });
  const { files } = await merged(...sides, { markers: { ours: "tip", theirs: "you" } });
  expect(files["a.txt"]).toBe(LINES.replace("two", "<<<<<<< tip\nA\n=======\nB\n>>>>>>> you"));
  expect([files["pic.bin"], files["x/y"]]).toEqual(["\0c", "y\n"]);
  expect((await merged("mv a.txt b", "mv a.txt c")).kinds).toEqual(["renamed c"]);
});

test("a file that git ignores never conflicts, unless it is tracked", async () => {
  const sides = ["echo 1 > out.log", "echo 2 > out.log"];
  expect(await merged(...sides)).toMatchObject({ kinds: [], files: { "out.log": "2\n" } });
  expect(await merged(...sides, { ignored: "ours" }, COMMIT_ALL)).toMatchObject({
    kinds: [],
    files: { "out.log": "1\n" },
  });
  expect((await merged(edit("a.txt", "one", "1"), "mv a.txt a.log")).kinds).toEqual(["deleted a.txt"]);
  expect((await merged(...sides, {}, `${COMMIT_ALL}; git add -f out.log`)).kinds).toEqual(["text out.log"]);
});

const EVERY_KIND = `mv a.txt 'new name.txt'; echo seven >> 'new name.txt'; head -c 500 /dev/urandom >> pic.bin; rm -r dir
  echo f > dir; printf 'caf\\351\\r\\nend' > 中文.txt; : > empty; ln -s empty link; echo x > 'q"x'; chmod +x .gitignore`;

test("git applies the patch, whatever the kind of change", async () => {
  const owner = project(FILES, COMMIT_ALL);
  const base = await snapshotFolder(owner);
  const next = await after(owner, base, EVERY_KIND);
  const logged = await after(owner, next, "echo secret > out.log");
  const patch = join(scratchFolder(), "patch");
  writeFileSync(patch, await patchBetween(owner, base, logged));
  sh(owner.workspace, `git apply '${patch}'`);
  expect(await snapshotFolder(owner)).toBe(next);
  expect(await changesBetween(owner, base, logged)).toEqual(
    expect.arrayContaining([
      { path: "new name.txt", change: "renamed", from: "a.txt", ignored: false, binary: false, added: 1, removed: 0 },
      expect.objectContaining({ path: "out.log", ignored: true }),
      expect.objectContaining({ path: "pic.bin", binary: true }),
    ]),
  );
});

test("a result is written as one change that undo takes back, and not at all over a later edit", async () => {
  const owner = project(FILES);
  const from = await snapshotFolder(owner);
  const request = { from, to: await after(owner, from, EVERY_KIND), sessionId: "s", id: "delivery" };
  sh(owner.workspace, "echo mine > dir/late.txt");
  expect(await applySnapshot(owner, request)).toEqual({
    state: "stale",
    conflicts: [{ path: "dir", why: "changed_since" }],
  });
  sh(owner.workspace, "rm dir/late.txt");
  expect(await snapshotFolder(owner)).toBe(from);

  for (const _again of [1, 2]) expect(await applySnapshot(owner, request)).toEqual({ state: "applied" });
  expect(await snapshotFolder(owner)).toBe(request.to);
  await applyUndo({ ...owner, sessionId: "s" }, { turn_id: "delivery" });
  expect(await snapshotFolder(owner)).toBe(from);
});

test("writing a result leaves what no snapshot holds", async () => {
  const owner = project({ ...FILES, "dir/node_modules/x.js": "x" });
  const from = await snapshotFolder(owner);
  const to = await after(owner, from, "rm -r dir");
  expect(await applySnapshot(owner, { from, to, sessionId: "s", id: "d" })).toEqual({ state: "applied" });
  expect([text(owner.workspace, "dir/node_modules/x.js"), existsSync(join(owner.workspace, "dir/b.txt"))]).toEqual([
    "x",
    false,
  ]);
});
