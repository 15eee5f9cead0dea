import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { calls } from "../support/model.ts";

test.each([
  ["a request is not sent", '"sha256"', { requests: 0, written: false }],
  ["a call does not run", '"tool_calls"', { requests: 1, written: false }],
  ["a write does not start", '"event":"tool_call"', { requests: 1, written: false }],
  ["a result is not sent", '"role":"tool"', { requests: 1, written: true }],
])("%s until its record is on disk", async (_, record, expected) => {
  const cli = await startCli([calls("write_file", { path: "a", content: "x" })]);
  const env = { NODE_OPTIONS: `--require "${resolve("test/support/fail-sync.cjs")}"`, FAIL_SYNC_OF: record };

  const { status, stderr } = await cli.run(["run", "--yes", "go"], { env });

  expect([status, stderr]).toEqual([1, expect.stringContaining("The disk reported an error")]);
  expect({ requests: cli.model.requests.length, written: existsSync(join(cli.workspace, "a")) }).toEqual(expected);
  expect((await cli.run(["run", "--continue", "go on"])).status).not.toBe(1);
  expect(cli.model.refusals).toEqual([]);
  expect((await cli.run(["audit", "verify"])).status).toBe(0);
});

test("a request that could not be synced is not among those that were sent", async () => {
  const cli = await startCli();
  const env = { NODE_OPTIONS: `--require "${resolve("test/support/fail-sync.cjs")}"`, FAIL_SYNC_OF: '"sha256"' };
  await cli.run(["run", "go"], { env });
  expect((await cli.run(["audit", "requests"])).stdout).toBe("");
});
