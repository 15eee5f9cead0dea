import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { connectClient, hostEngine } from "../support/engine.ts";
import { writeFiles } from "../support/folder.ts";
import { APP, DOCUMENT, startLark } from "../support/lark.ts";
import { says } from "../support/model.ts";
import { COMMENTS, echo, eventually, pair } from "./support.ts";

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

test("dead letters with their causes, and comments that were passed over, are seen and mended from the command line", async () => {
  const lark = await startLark();
  onTestFinished(lark.close);
  const cli = await startCli((request, index) => (index < 3 ? says("Will do.") : echo(request)));
  writeFiles(cli.home, {
    "config.json": JSON.stringify({ profile: "m", profiles: { m: { baseUrl: cli.model.url, model: "m" } } }),
  });
  const client = connectClient((await hostEngine(cli.home)).address);
  const { id: goal } = await client.api["goal/create"]({ objective: "Split", workspace: cli.workspace });
  await client.api["goal/session"]({ goal });
  await pair(lark, client);
  await lark.comment("Add euros", { quote: "cent" });
  await lark.comment("A colleague's", { quote: "cent", from: "ou_peer" });
  const { id } = await client.api["connector/attach"]({ goal, source: COMMENTS, ingress: "session_queue" });
  await eventually(client, async () => (await client.api["connector/list"]({}))[0].dead_letters);

  const printed = async (...words: string[]) => (await cli.run(["lark", ...words])).stdout;
  expect(await printed("status")).toMatch(/1 dead\n.*--dead[^$]*1 comment\(s\) passed over/);
  expect(await printed("inbox", id, "--passed-over")).toMatch(/ou_peer: A colleague's\n.*--speakers/);
  const dead = await printed("inbox", id, "--dead");
  expect(dead).toMatch(/dead: undecided\n.*Add euros\n.*did not call answer_lark/);
  await printed("retry", dead.slice(0, 8));
  await printed("set", id, "--speakers", "ou_peer");
  await lark.until(() => lark.remarks().length === 2);
});
