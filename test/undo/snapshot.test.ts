import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keyFrom } from "../../src/workspace/snapshots/names.ts";
import { createObjects } from "../../src/workspace/snapshots/objects.ts";
import { capture, captureFolder, diff, materialize, merge } from "../../src/workspace/snapshots/snapshot.ts";
import { scratchFolder, writeFiles } from "../support/folder.ts";

function siteOf(files = {}, objects = createObjects(scratchFolder())) {
  return { workspace: scratchFolder(files), objects };
}

test("a folder is materialized in another on the same store, and their changes are merged", async () => {
  const first = siteOf({ "src/笔记.txt": "one\ntwo\nthree\n", "large.bin": Buffer.alloc(3 * 1024 ** 2, 1) });
  const second = siteOf({}, first.objects);
  const base = await captureFolder(first);
  expect(await materialize(second, base)).toEqual([]);
  expect(diff(base, await captureFolder({ ...second, hashOnly: true }))).toEqual([]);

  writeFiles(first.workspace, { "src/笔记.txt": "ONE\ntwo\nthree\n" });
  writeFiles(second.workspace, { "src/笔记.txt": "one\ntwo\nTHREE\n" });
  const [{ key, from, to }, ...others] = diff(base, await captureFolder(second));
  expect([key, others]).toEqual([keyFrom("src/笔记.txt"), []]);
  const ours = (await capture(first, [key])).get(key);
  const merged = await merge(first.objects, { base: from, ours, theirs: to }, "fail");
  await materialize(first, new Map([[key, merged]]));
  expect(readFileSync(join(first.workspace, "src/笔记.txt"), "utf8")).toBe("ONE\ntwo\nTHREE\n");
});

test("what stands in a path's way is replaced, and nothing is read or written through a link", async () => {
  const source = siteOf({ "linked/a": "a", file: "file" });
  const snapshot = await capture(source, ["linked/a", "file", "file/node_modules/deep"]);
  const target = siteOf({ "real/a": "mine", "file/node_modules/deep": "", "file/other": "" }, source.objects);
  symlinkSync("real", join(target.workspace, "linked"), "junction");
  expect(await capture(target, ["linked/a"])).toEqual(new Map([["linked/a", "absent"]]));

  expect(await materialize(target, snapshot)).toEqual([]);
  const read = (path) => readFileSync(join(target.workspace, path), "utf8");
  expect(["linked/a", "real/a", "file"].map(read)).toEqual(["a", "mine", "file"]);
});

test("hashing saves nothing, and a path whose copy is missing is reported and left", async () => {
  const site = siteOf({ a: "old" });
  const snapshot = await capture({ ...site, hashOnly: true }, ["a"]);
  expect([readdirSync(site.objects.folder), existsSync(site.objects.packs)]).toEqual([[], false]);
  writeFiles(site.workspace, { a: "new" });
  expect(await materialize(site, snapshot)).toMatchObject([{ path: "a", why: "failed" }]);
  expect(readFileSync(join(site.workspace, "a"), "utf8")).toBe("new");
});
