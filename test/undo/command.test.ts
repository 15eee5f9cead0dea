import { existsSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { undo } from "../../src/cli/work/undo.ts";
import { startCli } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { batch, calls, says } from "../support/model-replies.ts";
import { startSession } from "../support/session.ts";
import { bash } from "./support.ts";

test("the command previews a real turn, undoes it with --yes, and the model is told", async () => {
  const work = batch(["write_file", { path: "new", content: "1" }], ["shell", { command: "rm old; echo 2 > both" }]);
  const app = await startSession([work, says("Done."), says("I see.")], { files: { old: "old" } });
  await app.turn("go", { allowWrites: true });
  const { workspace } = app;
  vi.stubEnv("LONGHAUL_HOME", app.home);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => {
    vi.unstubAllEnvs();
    log.mockRestore();
  });

  expect(await undo({ workspace, dryRun: true, yes: true })).toBe(0);
  expect(await undo({ workspace })).toBe(3);
  expect(existsSync(join(workspace, "old"))).toBe(false);
  await expect(undo({ workspace, turn: "nonsense" })).rejects.toThrow('has no turn "nonsense"');

  writeFiles(workspace, { both: "mine" });
  expect(await undo({ workspace, yes: true })).toBe(3);
  expect(log.mock.calls.join("\n")).toMatch(/conflict +both/);
  expect([app.read("old"), app.read("both"), existsSync(join(workspace, "new"))]).toEqual(["old", "mine", false]);

  await app.turn("next");
  expect(app.model.bodies.at(-1)).toContain("The user ran undo");
});

test("the command keeps what changed while a long command ran, takes it when chosen, and gives it back", async () => {
  const command = "echo agent >> z.txt; git add z.txt; until [ -e essay.md ]; do sleep 0.1; done; sleep 2";
  const cli = await startCli([calls("shell", { command }), says("Done.")], { "z.txt": "z\n", "u.txt": "u\n" });
  await bash(cli.workspace, "git init -q");
  const { ended } = cli.start(["run", "--yes", "go"]);
  await expect.poll(() => cli.read("z.txt"), { timeout: 20_000 }).toContain("agent");
  writeFiles(cli.workspace, { "u.txt": "mine", "essay.md": "essay" });
  const { stdout, stderr } = await ended;
  expect(stdout + stderr).toMatch(/1 file changed.*z\.txt.*Changed while it ran.*essay\.md.*the index changed/s);

  const first = await cli.run(["undo", "--yes"]);
  expect(first.stdout).toMatch(/keep +essay\.md.*put back +\.git.*Partly undone: 2 paths left.*--include-all/s);
  expect([first.status, ...["z.txt", "u.txt", "essay.md"].map(cli.read)]).toEqual([3, "z\n", "mine", "essay"]);
  expect((await cli.run(["undo", "--yes", "--include", "u.txt"])).status).toBe(3);
  expect(["u.txt", "essay.md"].map(cli.read)).toEqual(["u\n", "essay"]);
  expect((await cli.run(["undo", "--yes", "--include-all"])).status).toBe(0);
  expect(existsSync(join(cli.workspace, "essay.md"))).toBe(false);

  expect((await cli.run(["undo", "--recover"])).stdout).toMatch(/essay\.md.*u\.txt.*z\.txt/s);
  await cli.run(["undo", "--recover", "essay.md"]);
  expect(cli.read("essay.md")).toBe("essay");
});

test("what is destroyed with no copy is reported as lost, by the summary and by undo", async () => {
  const command = "rm -rf node_modules; ls *.img | xargs rm; touch new";
  const cli = await startCli([calls("shell", { command }), says("Done.")], {
    "node_modules/x/a.js": "",
    "disk.img": "",
  });
  truncateSync(join(cli.workspace, "disk.img"), 5 * 1024 ** 3);
  const { stdout, stderr } = await cli.run(["run", "--yes", "go"]);
  expect(stdout + stderr).toMatch(/1 file changed.*A new\s+Lost.*D disk\.img\s+D node_modules/s);

  for (const _ of ["first", "again"]) {
    const undone = await cli.run(["undo", "--yes"]);
    expect(undone.stdout).toMatch(/lost +disk\.img.*lost +node_modules.*Restored \d+ paths?; 2 lost.*Partly undone/s);
    expect(undone.status).toBe(3);
  }
});
