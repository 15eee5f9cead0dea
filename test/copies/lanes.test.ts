import { existsSync, opendirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import {
  branchOf,
  cleanNow,
  forgetOwner,
  freeLanes,
  joinCommits,
  laneObstacle,
  prepareCleanLane,
  proposeSetup,
  readSnapshot,
  readSnapshotFile,
  reclaimLanes,
  snapshotFolder,
  storeOf,
  takeLane,
  writeBranch,
  writeNestedBranches,
} from "../../src/workspace/index.ts";
import { scratchFolder } from "../support/folder.ts";
import { after, COMMIT_ALL, laneAt, project, sh, text, withoutSandbox } from "./support.ts";

const APP = {
  ".gitignore": "node_modules\n.env\n",
  ".env": "A=1\n",
  "package.json": "{}",
  "src/a.js": "a\n",
  "node_modules/dep/index.js": "dep\n",
  "packages/one/node_modules/own/index.js": "own\n",
};
const NO_LANES = { inPool: 0, bytes: 0, days: 0 };

test("a lane holds everything, its snapshot holds no dependencies, and nothing written there reaches the folder", async () => {
  const owner = project(APP, COMMIT_ALL);
  const start = await snapshotFolder(owner);
  const lane = await laneAt(owner, "a", start);
  for (const [path, content] of Object.entries(APP)) expect(text(lane.path, path)).toBe(content);
  expect((await lane.capture()).snapshot).toBe(start);
  expect([...(await readSnapshot(owner, start)).keys()].filter((key) => /node_modules|\.git\//.test(key))).toEqual([]);

  const before = sh(owner.workspace, "find . -type f -exec cksum {} + | sort");
  expect(sh(lane.path, "git status --porcelain")).toBe("");
  sh(lane.path, "echo x >> node_modules/dep/index.js; echo b > src/a.js; git commit -qam b; echo c > .env; git gc -q");
  await lane.release();
  expect(sh(owner.workspace, "find . -type f -exec cksum {} + | sort")).toBe(before);
});

test("an agent's lane keeps what it installed, and a clean one has the person's again each time", async () => {
  const owner = project(APP);
  const start = await snapshotFolder(owner);
  const spoil = "echo DEP > node_modules/dep/index.js; mkdir node_modules/new; rm -r packages/one/node_modules";
  const [own, clean] = await Promise.all([laneAt(owner, "a", start), laneAt(owner, undefined, start)]);
  expect(own.number).not.toBe(clean.number);
  for (const lane of [own, clean, clean]) {
    sh(lane.path, `${spoil}; echo left > over.txt`);
    await lane.bring(start);
    expect(existsSync(join(lane.path, "over.txt"))).toBe(false);
  }
  expect(text(own.path, "node_modules/dep/index.js")).toBe("DEP\n");
  expect(sh(clean.path, `diff -r . '${owner.workspace}'`)).toBe("");

  sh(
    owner.workspace,
    "echo two > node_modules/dep/index.js; rm -r packages/one/node_modules; cp -r src packages/one/node_modules",
  );
  await clean.bring(start);
  expect(sh(clean.path, `diff -r . '${owner.workspace}'`)).toBe("");

  await own.release();
  await freeLanes(owner);
  const next = await laneAt(owner, "b", start);
  expect([next.path, text(next.path, "node_modules/dep/index.js")]).toEqual([own.path, "two\n"]);
});

test("a first copy keeps the files' times, and a file that is rewritten gets the current one", async () => {
  const owner = project(APP, "touch -t 202001010000 src/a.js package.json");
  const start = await snapshotFolder(owner);
  const changed = await after(owner, start, "echo b > src/a.js");
  const lane = await laneAt(owner, undefined, changed);
  await lane.bring(start);
  const years = ["package.json", "src/a.js"].map((path) => statSync(join(lane.path, path)).mtime.getFullYear());
  expect(years).toEqual([2020, new Date().getFullYear()]);
});

test("a build's ignored output never seems newer than the source that comes with it", async () => {
  const owner = project({ ".gitignore": "*.o\n", "a.c": "" });
  const stale = await after(owner, await snapshotFolder(owner), "echo 1 > a.o; echo 2 > a.c");
  const { path } = await laneAt(owner, undefined, stale);
  expect(statSync(join(path, "a.c")).mtimeMs).toBeGreaterThan(statSync(join(path, "a.o")).mtimeMs);
});

test("a node_modules that git tracks is the project's own, and a flood of changes hides none", async () => {
  const owner = project({ "fixture/node_modules/a.js": "a", "node_modules/x.js": "x" }, "git init -q; git add fixture");
  const changed = await after(owner, await snapshotFolder(owner), "echo b > fixture/node_modules/a.js");
  const lane = await laneAt(owner, undefined, changed);
  sh(lane.path, "cd node_modules; seq 6000 | xargs touch; echo y > x.js; echo c > ../fixture/node_modules/a.js");
  await lane.bring(changed);
  expect(sh(lane.path, "cat fixture/node_modules/a.js node_modules/*")).toBe("b\nx");
});

test("what cannot be read in a lane does not count as deleted", async () => {
  const owner = project(APP);
  const start = await snapshotFolder(owner);
  expect(await after(owner, start, "rm src/a.js; mkfifo src/a.js other")).toBe(start);
});

test("setup runs when the manifests differ from the person's or nothing is installed, and once for each", async () => {
  const owner = project(APP);
  const start = await snapshotFolder(owner);
  const changed = await after(owner, start, `echo '{"dependencies":{}}' > package.json`);
  const lane = await takeLane(owner);
  const seen = [];
  const setup = async () => void seen.push(sh(lane.path, "mkdir -p node_modules/new; cat package.json"));
  for (const snapshot of [start, changed, changed]) await lane.bring(snapshot, { setup });
  expect([seen.length, existsSync(join(lane.path, "node_modules/new"))]).toEqual([1, true]);
  expect(proposeSetup(lane.path)).toMatch(/^npm install/);
  await lane.bring(start, { setup });
  expect([seen.length, existsSync(join(lane.path, "node_modules/new"))]).toEqual([1, false]);
  sh(owner.workspace, "rm -r node_modules packages/one/node_modules");
  await lane.bring(start, { setup });
  expect(seen.at(-1)).toBe("{}");
  await lane.release();
});

test("reclaiming a lane loses no file, commit, branch or stash, even after cleaning", async () => {
  const owner = project(APP, COMMIT_ALL);
  const lane = await laneAt(owner, "a");
  sh(lane.path, "git checkout -qb topic; echo b > src/a.js; git commit -qam b; echo c > src/a.js; git stash -q");
  await reclaimLanes(owner.home, NO_LANES);
  expect(existsSync(lane.path)).toBe(true);
  await lane.release();
  sh(lane.path, "head -c 3000000 /dev/zero > late.bin");
  await reclaimLanes(owner.home, NO_LANES);
  await cleanNow(storeOf(owner));
  expect(readdirSync(join(owner.home, "lanes"), { recursive: true })).toHaveLength(1);

  const again = await takeLane(owner, "a");
  await again.bring(again.left.snapshot);
  expect(statSync(join(again.path, "late.bin")).size).toBe(3_000_000);
  expect(
    sh(again.path, "git branch --show-current; git log -1 --format=%s; git status -s; git show stash:src/a.js"),
  ).toBe("topic\nb\n?? late.bin\nc");
  await again.release();

  await forgetOwner(owner);
  await cleanNow(storeOf(owner));
  expect(readdirSync(join(storeOf(owner), "objects"))).toEqual([]);
  expect(readSnapshotFile(owner, await snapshotFolder(owner), "src/a.js").toString()).toBe("a\n");
});

test("a lane that is deleted by hand says so, and comes back with the work that was captured", async () => {
  const owner = project(APP);
  const lane = await laneAt(owner, "a");
  await expect(takeLane(owner, "a")).rejects.toMatchObject({ code: "session_busy" });
  sh(lane.path, "echo b > src/a.js");
  await lane.capture();
  rmSync(join(owner.home, "lanes"), { recursive: true });
  await expect(lane.capture()).rejects.toThrow(/was deleted/);
  await lane.release();
  const again = await takeLane(owner, "a");
  await again.bring(again.left.snapshot);
  expect([text(again.path, "src/a.js"), text(again.path, "node_modules/dep/index.js")]).toEqual(["b\n", "dep\n"]);
  await again.release();
});

test("commits in a submodule and in a new repository outlast their lane, and reach the person's submodule", async () => {
  const library = project({ "lib.txt": "lib\n" }, COMMIT_ALL).workspace;
  const owner = project(APP, `${COMMIT_ALL}; git -c protocol.file.allow=always submodule -q add '${library}' sub`);
  const commit = "git add -A; git -c user.name=T -c user.email=t@example.com commit -qm";
  const lane = await laneAt(owner, "a");
  sh(lane.path, `cd sub; git checkout -qb topic; echo x > lib.txt; ${commit} inner`);
  sh(lane.path, `git init -q 新; cd 新; echo n > n.txt; ${commit} new`);
  sh(lane.path, `git clone -q '${library}' clone; git clone -q --depth 1 'file://${lane.path}/sub' shallow`);
  sh(lane.path, `cd shallow; echo s > s.txt; ${commit} shallow`);
  await lane.release();
  await reclaimLanes(owner.home, NO_LANES);
  expect(existsSync(lane.path)).toBe(false);

  const again = await takeLane(owner, "a");
  await again.bring(again.left.snapshot);
  const state = (path) => sh(join(again.path, path), "git log --format=%s; git status -s");
  expect(["sub", "新", "shallow"].map(state)).toEqual(["inner\nfirst", "new", "shallow\ninner"]);
  expect(Object.keys((await again.capture()).nested).sort()).toEqual(["shallow", "sub", "新"]);
  await again.release();

  expect(await writeNestedBranches(owner, "longhaul/x")).toEqual([{ path: "sub", branch: "longhaul/x" }]);
  const theirs = "git log -1 --format=%s longhaul/x; git log --format=%s; git status -s";
  expect(sh(join(owner.workspace, "sub"), theirs)).toBe("inner\nfirst");
});

test("saving a lane's commits follows no link out of it", async () => {
  const owner = project(APP);
  const secret = join(scratchFolder({ key: "secret\n" }), "key");
  const lane = await takeLane(owner, "a");
  await lane.bring(await snapshotFolder(owner));
  sh(lane.path, `${COMMIT_ALL}; ln -s '${secret}' .git/shallow`);
  await lane.release().catch(() => {});
  const kept = readdirSync(join(storeOf(owner), "owners/test/commits.git"));
  expect(kept).not.toContain("shallow");
});

test.each([
  ["the disk's order", (names) => names],
  ["the order of names", (names) => names.toSorted()],
])("a delete in %s that stops halfway is not taken for work", async (_, inOrder) => {
  const owner = project(APP);
  const lane = await laneAt(owner, "a");
  const { snapshot } = await lane.capture();
  const slot = dirname(dirname(lane.path));
  const listed = [];
  for await (const { name } of opendirSync(slot)) listed.push(name);
  const names = inOrder(listed);
  for (const name of names.slice(0, names.indexOf("files"))) {
    // Where these come is chance, so nothing may depend on them.
    if (!name.endsWith(".json")) rmSync(join(slot, name), { recursive: true });
  }
  rmSync(join(lane.path, "src"), { recursive: true });
  await expect(lane.capture()).rejects.toThrow(/was deleted/);
  await lane.release();
  expect((await laneAt(owner, "a")).left.snapshot).toBe(snapshot);
});

test("a capture waits out a delete that is under way inside the lane", async () => {
  const owner = project(APP, "cd node_modules; touch $(seq 60)");
  const lane = await laneAt(owner, "a");
  const { snapshot } = await lane.capture();
  rmSync(join(lane.path, "src"), { recursive: true });
  async function deleteTheRest() {
    for (let name = 1; name <= 60; name++) await setTimeout(5, rmSync(join(lane.path, `node_modules/${name}`)));
    rmSync(lane.path, { recursive: true });
  }
  await Promise.all([expect(lane.capture()).rejects.toThrow(/was deleted/), deleteTheRest()]);
  await lane.release();
  expect((await laneAt(owner, "a")).left.snapshot).toBe(snapshot);
});

test("a check takes the lane that is being made for it, and no second one is made", async () => {
  const owner = project(APP);
  const tip = await snapshotFolder(owner);
  void prepareCleanLane(owner, tip);
  const clean = await takeLane(owner);
  expect([clean.number, text(clean.path, "node_modules/dep/index.js")]).toEqual([1, "dep\n"]);
  await prepareCleanLane(owner, tip);
  expect(readdirSync(join(clean.path, "../../.."))).toEqual(["1"]);
  await clean.release();
});

test("a worktree with a submodule, and a subfolder, get repositories of their own", async () => {
  withoutSandbox();
  const library = project({ "lib.txt": "lib\n" }, COMMIT_ALL).workspace;
  const add = `git -c protocol.file.allow=always submodule -q`;
  const main = project(
    { "app/a.txt": "a\n", "top.txt": "t\n" },
    `${COMMIT_ALL}; ${add} add '${library}' sub; git commit -qm sub`,
  );
  const tree = join(scratchFolder(), "tree");
  sh(main.workspace, `git worktree add -q -b side '${tree}'; cd '${tree}'; ${add} update --init`);
  const state = () => sh(main.workspace, "find .git -type f -exec cksum {} + | sort");
  const before = state();

  const whole = await laneAt({ ...main, workspace: tree }, "a");
  expect(sh(whole.path, "git branch --show-current; git status -s; git worktree list | wc -l | tr -d ' '")).toBe(
    "side\n1",
  );
  sh(
    whole.path,
    "cd sub; echo x > lib.txt; git -c user.name=T -c user.email=t@example.com commit -qam x; cd ..; git commit -qam moved",
  );
  const part = await laneAt({ ...main, workspace: join(tree, "app") }, "a");
  expect(text(dirname(part.path), "top.txt")).toBe("t\n");
  expect(sh(part.path, "echo b > a.txt; git commit -qam b; git show --name-only --format=")).toBe("app/a.txt");
  expect(state()).toBe(before);
});

test("commits reach a clean lane and the person's repository as a branch, and steps become commits", async () => {
  const owner = project(APP, `${COMMIT_ALL}; echo staged > staged.txt; git add staged.txt`);
  const start = await snapshotFolder(owner);
  const works = [];
  for (const name of ["a", "b"]) {
    const lane = await laneAt(owner, name, start);
    sh(lane.path, `echo ${name} > ${name}.txt; git add ${name}.txt; git commit -qm ${name} ${name}.txt`);
    works.push(await lane.capture());
  }
  const commit = await joinCommits(owner, works[0].commit, works[1].commit);
  const clean = await laneAt(owner, undefined, works[0].snapshot, { commit });
  expect(sh(clean.path, "git log --no-merges --format=%s | sort")).toBe("a\nb\nfirst");

  const before = [await branchOf(owner), sh(owner.workspace, "git status -s")];
  expect(await writeBranch(owner, { name: "work", commit })).toBe("work");
  const one = await after(owner, start, "mv src/a.js src/b.js; echo A=2 > .env");
  const steps = [
    { snapshot: one, message: "改名" },
    { snapshot: await after(owner, one, "echo n > new.txt"), message: "Add" },
  ];
  for (const _again of [1, 2]) expect(await writeBranch(owner, { name: "work", base: start, steps })).toBe("work-2");
  expect(sh(owner.workspace, "git fsck --no-dangling; git log -2 --format=%s --name-status work-2")).toBe(
    "Add\n\nA\tnew.txt\n改名\n\nR100\tsrc/a.js\tsrc/b.js",
  );
  expect([await branchOf(owner), sh(owner.workspace, "git status -s")]).toEqual(before);
});

test("a folder that cannot have a true lane says why", async () => {
  withoutSandbox();
  const obstacle = async (owner, options) => (await laneObstacle(owner, options))?.key;
  expect(await obstacle(project(APP, "ln -s src/a.js link; ln -s $PWD/src node_modules/self"))).toBeUndefined();
  expect(await obstacle(project({}, "ln -s $PWD/a b"))).toBe("lane.tied_link");
  expect(await obstacle(project({}, "dd if=/dev/zero of=big bs=1 count=1 seek=6000000000"))).toBe("lane.too_large");
  const python = project({ "venv/pyvenv.cfg": "" });
  expect([await obstacle(python), await obstacle(python, { setup: true })]).toEqual([
    "lane.tied_environment",
    undefined,
  ]);
  expect(existsSync(join((await laneAt(python, "a")).path, "venv"))).toBe(false);
});
