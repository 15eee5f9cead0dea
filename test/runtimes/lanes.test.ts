import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runs } from "../goals/support.ts";
import { calls, says } from "../support/model.ts";
import { byRole } from "../support/subagents.ts";
import { cliWithRuntimes, RUNTIMES } from "./support.ts";

describe.each(RUNTIMES)("%s", (runtime) => {
  test("a session and its subagent work in a lane, and go on after it is deleted", async () => {
    const main = [runs("echo one > a.txt"), calls("subagent", { type: "worker", task: "Write", output_dir: "out" })];
    const worker = (_, round) =>
      round === 0 ? calls("write_file", { path: "out/b.txt", content: "two" }) : says("Ok");
    const cli = await cliWithRuntimes(byRole(main, worker));
    const env = { LONGHAUL_SANDBOX: "off" };
    expect((await cli.run(["run", "--lane", "--yes", "--runtime", runtime, "Go"], { env })).status).toBe(0);
    expect(["a.txt", "out"].filter((name) => existsSync(join(cli.workspace, name)))).toEqual([]);

    rmSync(join(cli.home, "lanes"), { recursive: true });
    main.push(runs("cat a.txt out/b.txt > c.txt"));
    expect((await cli.run(["run", "--continue", "--yes", "More"])).status).toBe(0);
    await cli.run(["apply"]);
    expect(cli.read("c.txt")).toBe("one\ntwo");
  });
});
