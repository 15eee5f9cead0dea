import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { calls, says } from "../support/model.ts";

const PACKAGE = "node_modules/fast-content-type-parse";
const RUN_TESTS = "node --test test/index.test.js";

test("a run finds and fixes the fault that fails a real package's own tests, and the audit passes", async () => {
  // Each step acts on what the one before it really returned.
  const cli = await startCli(({ messages }, index) => {
    const result = messages.at(-1).content;
    const [, path, line] = /^(\S+?):(\d+)/.exec(result) ?? [];
    const steps = [
      () => calls("shell", { command: RUN_TESTS }),
      () =>
        /fail [1-9]/.test(result)
          ? calls("search", { pattern: "toUpperCase", path: "index.js" })
          : says("Nothing fails."),
      () => calls("read_file", { path, offset: Number(line) - 3, limit: 5 }),
      () =>
        calls("edit_file", {
          path: "index.js",
          find: /\S+toUpperCase\(\)/.exec(result)[0],
          replacement: "match[1].toLowerCase()",
        }),
      () => calls("shell", { command: RUN_TESTS }),
      () => says(/fail 0/.test(result) ? "Fixed: the tests pass." : "Still failing."),
    ];
    return steps[index]();
  });
  cpSync(PACKAGE, cli.workspace, { recursive: true, dereference: true });
  const original = readFileSync(join(PACKAGE, "index.js"), "utf8");
  writeFileSync(join(cli.workspace, "index.js"), original.replace("match[1].toLowerCase()", "match[1].toUpperCase()"));
  const testStatus = () => spawnSync("bash", ["-c", RUN_TESTS], { cwd: cli.workspace }).status;
  expect(testStatus()).toBe(1);

  expect(await cli.run(["run", "--yes", "Fix the failing tests"])).toMatchObject({
    status: 0,
    stdout: "Fixed: the tests pass.\n",
  });

  expect(testStatus()).toBe(0);
  expect(cli.read("index.js")).toBe(original);
  expect(await cli.run(["audit", "verify"])).toMatchObject({ status: 0 });
  expect((await cli.run(["audit", "requests"])).stdout).toBe(`${cli.model.bodies.join("\n")}\n`);
});
