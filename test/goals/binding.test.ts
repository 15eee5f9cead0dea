import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { identityOf, refuseOtherModel } from "../../src/model/profiles/identity.ts";
import { refuseUnfit } from "../../src/model/profiles/report.ts";
import { startCli } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { fails, says, startModel } from "../support/model.ts";
import { making, obeys } from "./support.ts";

async function goalIn(cli: Awaited<ReturnType<typeof startCli>>, draft: object) {
  const file = join(scratchFolder(), "goal.json");
  writeFileSync(file, JSON.stringify({ objective: "Make files", workspace: cli.workspace, ...draft }));
  return (await cli.run(["goal", "create", "--file", file])).stdout.trim();
}

test("a model from the environment does not move to another address until the agent is rebound", async () => {
  const cli = await startCli([fails(401)]);
  await using other = await startModel(obeys);
  const goal = await goalIn(cli, { todos: making("a") });
  await cli.run(["goal", "run", goal, "--yes"]);
  expect(cli.model.requests).toHaveLength(1);

  const env = { LONGHAUL_BASE_URL: other.url };
  const moved = await cli.run(["goal", "run", goal, "--yes"], { env });
  expect(moved.stderr).toContain("now names another address");
  expect(moved.stderr).toContain(`longhaul goal rebind ${goal} --agent "main"`);
  expect(other.requests).toEqual([]);

  expect((await cli.run(["goal", "rebind", goal], { env })).status).toBe(0);
  expect((await cli.run(["goal", "run", goal, "--yes"], { env })).status).toBe(0);
  expect(cli.model.requests).toHaveLength(1);
});

test("a binding that 0.1.0 stored with no address fits the present one", () => {
  const model = { name: "environment", model: "m", baseUrl: "http://127.0.0.1:1/v1" };
  expect(() => refuseOtherModel({ name: "environment", model: "m" }, model)).not.toThrow();
  expect(() => refuseOtherModel(identityOf(model), { ...model, baseUrl: `${model.baseUrl}2` })).toThrow("address");
});

test("a model whose probe found no tools is refused before an attempt is charged", async () => {
  const cli = await startCli(({ tools }) =>
    tools ? fails(400, { message: "tools are not supported" }) : says("One."),
  );
  await cli.run(["model", "show", "--probe"]);
  const probed = cli.model.requests.length;
  const goal = await goalIn(cli, { todos: making("a") });

  expect((await cli.run(["goal", "run", goal, "--yes"])).stderr).toContain("its service refused tools");
  expect(cli.model.requests).toHaveLength(probed);
  expect(JSON.parse((await cli.run(["goal", "status", goal, "--json"])).stdout)).toMatchObject({ attempts: 0 });
});

test("a model that its plan does not list is refused where the plan is held to", async () => {
  const home = scratchFolder();
  const model = { name: "ark", baseUrl: "https://ark.cn-beijing.volces.com/api/plan/v3", model: "gpt-2" };
  await expect(refuseUnfit(home, model, true)).rejects.toThrow("not among the plan's models");
  await refuseUnfit(home, model, false);
  await refuseUnfit(home, { ...model, model: "kimi-k3" }, true);
});
