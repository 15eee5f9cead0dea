import { expect, test } from "vitest";
import { CHECK_SCRIPT, claims, solves } from "../goals/support.ts";
import { calls } from "../support/model.ts";
import { cliWithRuntimes, RUNTIMES } from "./support.ts";

test.each(RUNTIMES)(
  "managed: %s plans a goal, fails its check, and then finishes it in one session",
  async (runtime) => {
    const plans = calls("report", { status: "plan", text: "One step.", steps: [{ text: "Answer" }] });
    const goal = JSON.stringify({ objective: "Find the answer", workspace: ".", runtime, check: "sh check.sh" });
    const cli = await cliWithRuntimes([plans, claims, claims, solves], { "goal.json": goal, "check.sh": CHECK_SCRIPT });
    const id = (await cli.run(["goal", "create", "--file", "goal.json"])).stdout.trim();

    const { status, stdout, stderr } = await cli.run(["goal", "run", id, "--yes", "--json"]);
    const lines = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(status, stderr).toBe(0);
    expect(lines.map(({ evidence, state }) => evidence?.outcome ?? state)).toEqual([
      "planned",
      "check_failed",
      "verified",
      "finished",
    ]);
    const sessions = JSON.parse((await cli.run(["sessions", "--json"])).stdout);
    expect(sessions.map((session) => session.runtime ?? "builtin")).toEqual([runtime]);
  },
);
