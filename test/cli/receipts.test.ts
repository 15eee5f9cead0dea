import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { batch, calls, says } from "../support/model.ts";
import { byRole, isSubagent, receiptsIn } from "../support/subagents.ts";

const TASKS = ["alpha", "beta", "gamma"];
const dispatch = batch(
  ...TASKS.map((task): [string, object] => [
    "subagent",
    { type: "worker", delivery: "deferred", task, output_dir: task },
  ]),
);
const script = byRole([dispatch], (task, round) =>
  round === 0 ? calls("write_file", { path: `${task}/notes.md`, content: task }) : says(`Report on ${task}`),
);

const STEPS = {
  "the subagent's last words": '"role":"assistant","content":"Report on',
  enqueue: '"op":"enqueue".*"subagent_id"',
  claim: '"op":"claim","input_id":"i(?!1")',
  injection: '"role":"user".*"subagent_id"',
  consumed: '"op":"consumed","input_id":"i(?!1")',
};

function expectEachReceiptOnce(cli) {
  const receipts = receiptsIn(cli.model.requests.findLast((request) => !isSubagent(request)));
  expect(receipts.map((receipt) => /Report on (\w+)/.exec(receipt)?.[1]).sort()).toEqual(TASKS);
  expect(cli.model.refusals).toEqual([]);
}

test("a run waits for its deferred subagents and answers their receipts", async () => {
  const cli = await startCli(script);

  const { status, stderr } = await cli.run(["run", "--yes", "go"]);

  expect(status).toBe(0);
  expect(stderr).toMatch(/ {4}s_\w+ {2}✓ write_file beta\/notes.md/);
  expectEachReceiptOnce(cli);
});

const kills = Object.keys(STEPS).flatMap((step, seed) =>
  fc
    .sample(fc.shuffledSubarray([1, 2, 3], { minLength: 2, maxLength: 2 }), { seed, numRuns: 1 })[0]
    .map((nth) => [step, nth]),
);

test.each(kills)("killed after %s (number %i), each receipt arrives once", async (step, nth) => {
  const cli = await startCli(script);
  const env = cli.killAfterWrite(STEPS[step], nth);

  expect(await cli.run(["run", "--yes", "go"], { env })).toMatchObject({ status: null });
  expect(await cli.run(["run", "--continue", "继续"])).toMatchObject({ status: 0 });

  expectEachReceiptOnce(cli);
  expect(await cli.run(["audit", "verify"])).toMatchObject({ status: 0 });
});
