import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { COMMIT_ALL, sh } from "../copies/support.ts";
import { scratchFolder } from "../support/folder.ts";
import { picture } from "../undo/support.ts";
import { obeying, VIEWS } from "./support.ts";

const LINES = "1\n2\n3\n4\n5\n";

describe.each(VIEWS)("a session's lane, %s", (_, env) => {
  test("is continued, undone, diffed, applied beside the person's edit, and the apply is undone", async () => {
    const { workspace, work, run, read } = await obeying({ "a.txt": LINES }, env);
    sh(workspace, COMMIT_ALL);
    const { session } = await work("sed -i s/1/one/ a.txt; git commit -qam one; echo n > new.txt", "--lane");
    await work("rm new.txt; echo x > wrong.txt", "--continue");
    expect((await run("undo", "--yes")).stdout).toContain("in the session's copy");
    expect(sh(workspace, "git status -s; git log --all --format=%s")).toBe("first");
    const { stdout: patch } = await run("diff");
    expect(patch.match(/^diff --git \S+/gm)).toEqual(["diff --git a/a.txt", "diff --git a/new.txt"]);

    sh(workspace, "sed -i s/5/five/ a.txt");
    expect(await run("apply")).toMatchObject({ status: 0, stdout: expect.stringContaining(`longhaul/${session}`) });
    expect([read("a.txt"), read("new.txt"), (await run("diff")).stdout]).toEqual(["one\n2\n3\n4\nfive\n", "n\n", ""]);
    expect(sh(workspace, `git log -1 --format=%s; git log -1 --format=%s longhaul/${session}`)).toBe("first\none");

    expect((await run("undo", "--yes")).status).toBe(0);
    expect([read("a.txt"), existsSync(join(workspace, "new.txt"))]).toEqual(["1\n2\n3\n4\nfive\n", false]);
    expect((await run("diff")).stdout).toBe(patch);
    await run("apply");
    expect((await work("cat a.txt", "--continue")).stdout).toContain("one\n2\n3\n4\nfive");
    expect((await run("audit", "verify")).status).toBe(0);
  });
});

test("with no mount the model is told the lane's path, and a write to the folder's own is refused", async () => {
  const { workspace, work, run, model } = await obeying({ "a.txt": "a\n" }, { LONGHAUL_SANDBOX: "off" });
  const before = picture(workspace);
  const path = (await work("pwd", "--lane")).stdout.match(/^\/.*/m)[0];
  expect(model.requests[0].messages[0].content).toContain(`Workspace: ${path} `);
  for (const line of [`echo b > ${workspace}/a.txt`, `cd ${workspace} && touch new.txt`]) {
    expect((await run("run", "--yes", "--continue", `RUN ${line}`)).stdout).toContain("Refused");
  }
  expect(picture(workspace)).toEqual(before);
});

test("a home folder inside the workspace is not copied into its own lanes", async () => {
  const { workspace, runWith, read } = await obeying({ "a.txt": "a\n" });
  const env = { LONGHAUL_HOME: join(workspace, ".home") };
  const { stdout } = await runWith(["run", "--lane", "--yes", "RUN echo b > a.txt; ls -A"], { env });
  expect([stdout.includes("a.txt"), stdout.includes(".home"), read("a.txt")]).toEqual([true, false, "a\n"]);
  expect((await runWith(["apply"], { env })).stdout).toBe("Applied 1 file:\n  M a.txt (+1 -1)\n");
});

test("five sessions share one repository, each with a number of its own for ports", async () => {
  const { workspace, work, run, read } = await obeying({ "a.txt": LINES });
  sh(workspace, COMMIT_ALL);
  const line = (n) => `sed -i s/${n}/s${n}/ a.txt; git commit -qam s${n}; echo port $((4000 + LONGHAUL_LANE))`;
  const all = await Promise.all([1, 2, 3, 4, 5].map((n) => work(line(n), "--lane")));
  expect(new Set(all.map(({ stdout }) => /port (\d+)/.exec(stdout)[1])).size).toBe(5);
  for (const { session } of all) expect((await run("apply", "--session", session)).status).toBe(0);
  expect(read("a.txt")).toBe("s1\ns2\ns3\ns4\ns5\n");
});

test("a conflict writes nothing, is settled in the copy, and markers never reach the folder", async () => {
  const { workspace, work, run, read, model } = await obeying({ "a.txt": LINES });
  await work("sed -i s/3/theirs/ a.txt; echo n > new.txt", "--lane");
  sh(workspace, "sed -i s/3/mine/ a.txt");
  const before = picture(workspace);
  expect(await run("apply")).toMatchObject({ status: 3, stdout: expect.stringContaining("a.txt (both changed") });
  await run("apply", "--update");
  expect(await run("apply")).toMatchObject({ status: 3, stdout: expect.stringContaining("markers remain in: a.txt") });
  expect(picture(workspace)).toEqual(before);

  await work("sed -i '/^[<=>]/d' a.txt", "--continue");
  expect(JSON.stringify(model.requests.at(-1))).toContain("has conflict markers");
  expect((await run("apply")).status).toBe(0);
  expect([read("a.txt"), read("new.txt")]).toEqual(["1\n2\nmine\ntheirs\n4\n5\n", "n\n"]);
});

test("discarding keeps the files that no patch holds, and says where", async () => {
  const { work, run } = await obeying({ ".gitignore": "out\n" });
  await work("mkdir out; echo hours > out/report.md", "--lane");
  const folder = /are kept in: (.*)/.exec((await run("discard")).stdout)[1];
  expect(sh(folder, "cat out/report.md")).toBe("hours");
  expect((await run("discard")).stdout).toContain("had no changes to discard");
});

test("discarding leaves the folder alone, keeps a patch, and the next turn has the person's files and dependencies", async () => {
  const { workspace, work, run } = await obeying({ "a.txt": "a\n", "node_modules/x.js": "x\n" });
  await work("echo b > a.txt; echo y > node_modules/x.js", "--lane");
  const patch = /session: (.*)/.exec((await run("discard")).stdout)[1];
  sh(workspace, `git apply --check '${patch}'`);
  expect([(await run("diff")).stdout, (await work("cat a.txt node_modules/x.js", "--continue")).stdout]).toEqual([
    "",
    expect.stringContaining("a\nx"),
  ]);
  await work("true");
  expect(await run("apply")).toMatchObject({ status: 2, stderr: expect.stringContaining("has no copy") });
});

test("the workspace's saved rules, instructions and skills hold in a lane, and nothing of ours lies in the project", async () => {
  const skill = "---\nname: release\ndescription: How to cut a release\n---\nTag it.";
  const files = { "AGENTS.md": "Use tabs.", ".agents/skills/release/SKILL.md": skill };
  const { workspace, run, model } = await obeying(files);
  const before = picture(workspace);
  await run("policy", "allow", "node");
  expect((await run("run", "--lane", "RUN node -p 6*7")).stdout).toContain("42");
  expect(model.requests[0].messages[0].content).toMatch(/How to cut a release.*Use tabs\./s);
  expect(picture(workspace)).toEqual(before);
});

test("work outlives a kill in the middle of a turn, and then the lane's deletion", async () => {
  const { home, start, run, work } = await obeying({ "a.txt": "a\n" });
  const running = start(["run", "--lane", "--yes", "--json", "RUN echo b > a.txt; sleep 60"]);
  const lane = () => sh(home, "cat lanes/*/1/files/*/a.txt 2>/dev/null || :");
  await expect.poll(lane, { timeout: 30_000 }).toBe("b");
  running.child.kill("SIGKILL");
  await running.ended;
  expect((await run("diff")).stdout).toContain("+b");
  rmSync(join(home, "lanes"), { recursive: true });
  expect((await work("cat a.txt", "--continue")).stdout).toContain("b\n");
});

test("an apply that is killed at any change to the disk is finished by the next, and undone as one", async () => {
  const { workspace, work, run, runWith } = await obeying({ "a.txt": LINES, "old/b.txt": "b\n" });
  await work("sed -i s/1/one/ a.txt; mv old new; echo c > new/c.txt", "--lane");
  sh(workspace, "sed -i s/5/five/ a.txt");
  const before = picture(workspace);
  await run("apply");
  const after = picture(workspace);
  const NODE_OPTIONS = `--require "${resolve("test/support/kill-after-change.cjs")}"`;
  let halfWay = 0;
  for (let at = 1, status = null; status === null; at += 3) {
    await run("undo", "--yes");
    expect(picture(workspace)).toEqual(before);
    ({ status } = await runWith(["apply"], { env: { NODE_OPTIONS, KILL_AT: `${at}` } }));
    if (![before, after].some((each) => JSON.stringify(each) === JSON.stringify(picture(workspace)))) halfWay++;
    expect((await run("apply")).status).toBe(0);
    expect(picture(workspace)).toEqual(after);
  }
  expect(halfWay).toBeGreaterThan(0);
}, 300_000);

test("a full disk is named, and once there is room nothing is missing", async () => {
  const { runWith, read, workspace } = await obeying({ "a.txt": "a\n" });
  const [disk, scripts] = [scratchFolder(), scratchFolder()];
  // A disk that really fills, for as long as this script runs.
  writeFileSync(
    join(scripts, "full.sh"),
    `mount -t tmpfs -o size=12m tmpfs '${disk}'; export LONGHAUL_HOME='${disk}/home' LONGHAUL_SANDBOX=off
    "$@" run --lane --yes 'RUN echo b > a.txt; head -c 7000000 /dev/urandom > big.bin'
    "$@" apply; echo "status $?"; cat a.txt
    mount -o remount,size=50m '${disk}'; "$@" apply`,
  );
  const { stdout, stderr } = await runWith([], { through: ["unshare", "-rm", "bash", join(scripts, "full.sh")] });
  expect(stderr).toMatch(/disk is full/i);
  expect(stdout).toContain("status 1\na\n");
  expect([read("a.txt"), readdirSync(workspace), sh(workspace, "wc -c < big.bin")]).toEqual([
    "b\n",
    ["a.txt", "big.bin"],
    "7000000",
  ]);
});

test("a tool in a lane can keep scratch files in the user's folder, which stays as it was and as guarded", async () => {
  const user = scratchFolder({ ".toolrc": "settings\n", ".ssh/id": "key\n" });
  const tool = "mkdir ~/.scratch && cat ~/.toolrc && echo made $((1 + 1)); echo x > ~/.toolrc; ls ~/.ssh";
  const { work } = await obeying({ "tool.sh": tool, Makefile: "all:\n\t@sh tool.sh\n" }, { HOME: user });
  const { stdout } = await work("make", "--lane");
  expect(stdout).toContain("settings\nmade 2");
  expect(stdout).not.toMatch(/^id$/m);
  expect([existsSync(join(user, ".scratch")), sh(user, "cat .toolrc")]).toEqual([false, "settings"]);
});
