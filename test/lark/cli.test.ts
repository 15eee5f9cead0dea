import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { APP, DOCUMENT, startLark } from "../support/lark.ts";
import { echo } from "./support.ts";

test("setup, attach, a goal's run and the inbox, all from the command line, with no body or secret in its output", async () => {
  const lark = await startLark();
  onTestFinished(lark.close);
  lark.scopes.delete("wiki:node:read");
  const cli = await startCli(echo, {
    "goal.json": '{"objective": "Split", "workspace": ".", "todos": [{"text": "one", "check": "true"}]}',
  });
  const outputs: string[] = [];
  async function run(line: string, input?: string) {
    const result = await cli.run(line.split(" "), { input });
    outputs.push(result.stdout, result.stderr);
    return result;
  }
  const setupLine = `lark setup ${APP.id} --domain ${lark.url}`;
  expect(await run(setupLine, "canary-wrong")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("secret is wrong"),
  });

  const setup = cli.start(setupLine.split(" "), { input: `${APP.secret}\r\n` });
  let said = "";
  setup.child.stderr.on("data", (text) => (said += text));
  while (!/LH-\w{12}/.test(said)) await once(setup.child.stderr, "data");
  await lark.until(() => lark.clients());
  await lark.say(/LH-\w+/.exec(said)?.[0] ?? "");
  expect(await setup.ended).toMatchObject({ status: 0, stdout: expect.stringContaining("--chat oc_team") });
  expect(said).toContain("scopes=wiki%3Anode%3Aread");

  const goal = (await run("goal create --file goal.json")).stdout.trim();
  const { id } = JSON.parse(
    (await run(`lark attach ${goal} --chat oc_team --ingress async_inbox --progress off --json`)).stdout,
  );
  expect((await run(`lark document accept ${goal} ${DOCUMENT}`)).stdout).toContain("revision 1, current");
  expect([(await run("lark status")).stdout, lark.stats.connections]).toEqual([
    expect.stringContaining("disconnected"),
    1,
  ]);
  const server = cli.start(["serve", "--no-open"]);
  await server.printed("http");
  await lark.until(() => lark.clients());
  await lark.say("canary-7f3a?");
  while (!(await run("lark status")).stdout.includes("1 pending (a reply is due)"));
  expect((await cli.run(["lark", "inbox", id])).stdout).toContain("canary-7f3a?");
  expect((await run(`lark detach ${id}`)).status).toBe(1);
  server.child.kill();
  const { stdout, stderr } = await server.ended;

  // Its check passed before too, so the goal ends in a review.
  expect((await run(`goal run ${goal} --yes --json`)).status).toBe(3);
  expect(cli.model.bodies[0]).toContain("canary-7f3a");
  await run(`goal status ${goal} --json`);
  expect((await run(`lark receipts ${id}`)).stdout).toContain("no_follow_up");
  expect([...outputs, said, stdout, stderr].join()).not.toContain("canary");
});
