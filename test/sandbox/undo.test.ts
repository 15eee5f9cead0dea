import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";

const SANDBOXED = { LONGHAUL_SANDBOX: undefined };
const shell = (command: string) => calls("shell", { command });

/** Runs a script, in which `longhaul` is a command, while `folder` is a real file system of one megabyte. */
async function onSmallDisk(cli, folder: string, script: string) {
  const mount = ["bwrap", "--dev-bind", "/", "/", "--size", `${1024 ** 2}`, "--tmpfs", folder];
  const prelude = `exec 2>&1; cd "$PWD"; longhaul() { "$0" "$bin" "$@"; }; bin=$1`;
  const through = [...mount, "bash", "-c", `${prelude}; ${script}`];
  return (await cli.run([], { through, env: { LONGHAUL_SANDBOX: "off" } })).stdout;
}

test("a sandboxed turn in a repository is undone exactly, and the sandbox leaves nothing of its own", async () => {
  const work = "mv a.txt moved; chmod +x run; rm ignored.log; ln -s run link; mkdir -p empty/inner; git add -A";
  const files = { "a.txt": "a\r\n", run: "", "ignored.log": "log", ".gitignore": "*.log\n" };
  const cli = await startCli([shell(work)], files);
  const sh = (command: string) => execFileSync("bash", ["-c", command], { cwd: cli.workspace, encoding: "utf8" });
  const tree = () => sh("find . -name .git -prune -o -printf '%p %m %y\\n' | sort");
  sh("git init -q");
  const before = tree();

  await cli.run(["run", "--yes", "go"], { env: SANDBOXED });
  expect(tree()).not.toBe(before);
  expect((await cli.run(["undo", "--yes"])).status).toBe(0);
  expect([tree(), cli.read("a.txt"), cli.read("ignored.log")]).toEqual([before, "a\r\n", "log"]);
  expect(sh("git ls-files")).toBe("");
});

test("--force after a conflict settles that conflict, and leaves the turn before alone", async () => {
  const cli = await startCli([shell("echo 1 > first"), says("Done."), shell("echo 2 > f")], { f: "0" });
  await cli.run(["run", "--yes", "one"], { env: SANDBOXED });
  await cli.run(["run", "--continue", "--yes", "two"], { env: SANDBOXED });
  writeFiles(cli.workspace, { f: "mine" });

  expect((await cli.run(["undo", "--yes"])).status).toBe(3);
  expect((await cli.run(["undo", "--yes", "--force"])).status).toBe(0);
  expect([cli.read("f"), existsSync(join(cli.workspace, "first"))]).toEqual(["0", true]);
});

test("with no room for a checkpoint, the write does not run and the model is told why", async () => {
  const files = { a: randomBytes(700_000), b: randomBytes(700_000) };
  const cli = await startCli([shell("rm a b")], files);
  await onSmallDisk(cli, cli.home, "longhaul run --yes go");
  expect(cli.model.requests[1].messages.at(-1).content).toMatch(/no checkpoint for undo.*(space|full)/s);
  expect(existsSync(join(cli.workspace, "a"))).toBe(true);
});

test("a turn during which the store fills up is undone once there is room", async () => {
  const cli = await startCli([shell("echo new > f; head -c 900000 /dev/urandom > big")], { f: "old" });
  const script = `head -c 500000 /dev/zero > "$LONGHAUL_HOME/ballast"; longhaul run --yes go
    longhaul undo --yes; echo "full: $? $(cat f)"; rm "$LONGHAUL_HOME/ballast"
    longhaul undo --yes; echo "freed: $?"`;
  const output = await onSmallDisk(cli, cli.home, script);
  expect(output).toMatch(/full: 1 new.*freed: 0/s);
  expect([cli.read("f"), existsSync(join(cli.workspace, "big"))]).toEqual(["old", false]);
});

test("an undo that finds the workspace full harms no file, and the next one finishes it", async () => {
  const cli = await startCli([shell("echo short > f")]);
  const script = `head -c 400000 /dev/urandom > f; sum=$(cksum f); longhaul run --yes go
    head -c 700000 /dev/zero > ballast; longhaul undo --yes; echo "full: $? $(cat f)" $(ls -A)
    rm ballast; longhaul undo --yes; [ "$(cksum f)" = "$sum" ] && echo "same bytes"`;
  const output = await onSmallDisk(cli, cli.workspace, script);
  expect(output).toMatch(/full: 1 short ballast f\n.*same bytes/s);
});

test("a turn that is killed in the middle of a sandboxed command can be undone", async () => {
  const cli = await startCli([shell("rm a; echo 2 > b; touch ready; sleep 60")], { a: "1", b: "1" });
  const { child, ended } = cli.start(["run", "--yes", "go"], { env: SANDBOXED });
  await expect.poll(() => existsSync(join(cli.workspace, "ready")), { timeout: 20_000 }).toBe(true);
  child.kill("SIGKILL");
  await ended;

  // What Longhaul had no time to see is a conflict, which force settles.
  await cli.run(["undo", "--yes", "--force"]);
  expect(["a", "b"].map(cli.read)).toEqual(["1", "1"]);
});
