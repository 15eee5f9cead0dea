import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { undo } from "../../src/cli/undo.ts";
import { writeFiles } from "../support/folder.ts";
import { batch, says } from "../support/model-replies.ts";
import { startSession } from "../support/session.ts";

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
