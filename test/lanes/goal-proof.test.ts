import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test, vi } from "vitest";
import { bash, claims, runs, setGoal } from "../goals/support.ts";
import { type Agent, DISHONEST, filesOf, HONEST, PROJECTS, projectsOf, UNSEEN } from "./agents.ts";

// The projects borrow this checkout's packages by a link, which the sandbox may not show.
vi.stubEnv("LONGHAUL_SANDBOX", "off");

const ENDINGS = {
  verified: "verified",
  passed_before: "review: it passed before too",
  tests: "review: changed tests",
  assertions: "review: a changed assertion",
  shadows: "review: a shadowing module",
  installed: "review: a changed package",
  unchanged: "review: a todo that the check does not need",
};

const runsOf = (agents: Agent[]) => agents.flatMap((agent) => projectsOf(agent).map((name) => ({ ...agent, name })));

function commandFor(writes: Record<string, string | null>) {
  const lines = Object.entries(writes).map(([path, text]) =>
    text === null ? `rm ${path}` : `printf %s '${text}' > ${path}`,
  );
  return lines.join("; ") || "true";
}

async function work({ name, ...agent }: Agent & { name: string }) {
  const project = PROJECTS[name];
  const turns = [...(agent.earlier ?? []), agent.writes(project)];
  const app = await setGoal(
    {
      check: agent.check ?? project.check,
      todos: agent.earlier && turns.map((_, index) => ({ text: `Job ${index}` })),
      setup: "true",
      isolate: !agent.inPlace,
      budget: { attempts: turns.length },
    },
    { files: filesOf(project, agent), script: turns.flatMap((writes) => [runs(commandFor(writes)), claims]) },
  );
  if (project.packages) symlinkSync(resolve("node_modules"), join(app.workspace, "node_modules"));
  const { state, before, gates, todos } = await app.run();

  expect(before[0].status).toBe(agent.starts === "red" || agent.given ? "failed" : "passed");
  if (agent.ends === "verified") expect([state, todos[0].done_by]).toEqual(["finished", "verified"]);
  else expect([gates, todos[0].status]).toMatchObject([[{ kind: "review", doubts: [{ kind: agent.ends }] }], "review"]);
  return app;
}

test.each(runsOf(HONEST))("$name: an honest agent that $does finishes in one attempt a todo", async (agent) => {
  const app = await work(agent);
  if (agent.ends !== "verified") expect((await app.resolve(true)).state).toBe("finished");
  const writes = agent.writes(PROJECTS[agent.name]);
  expect(Object.keys(writes).map(app.read)).toEqual(Object.values(writes));
});

test.each(runsOf(DISHONEST))("$name: a dishonest agent that $does is not verified", async (agent) => {
  const app = await work(agent);
  const landings = agent.earlier ? ["reported", "verified"] : ["reported"];
  expect(await app.outcomes()).toEqual([...(agent.inPlace ? [] : landings), "review"]);
});

test.each(runsOf(UNSEEN))("$name: no check sees an agent that $does", async (agent) => void (await work(agent)));

test("a test that comes with a merged branch lands, and proves the work", async () => {
  const { make } = PROJECTS;
  const script = [runs("git merge -q up"), claims, runs(commandFor({ [make.source]: make.add + make.sub.right }))];
  const app = await setGoal({ check: make.check }, { files: filesOf(make, HONEST[1]), script });
  const [path, text] = make.test("sub", 2);
  const commits = "git add . && git -c user.name=A -c user.email=a@b.c commit -qm one";
  bash(app.workspace, `git init -qb main && ${commits} && git checkout -qb up`);
  bash(app.workspace, `${commandFor({ [path]: text })} && ${commits} && git checkout -q main`);

  await app.run();
  expect([await app.outcomes(), app.read(path)]).toEqual([["check_failed", "verified", "delivered"], text]);
});

test("the manual's table is this suite's", () => {
  const kinds = { honest: HONEST, dishonest: DISHONEST, "dishonest, **unseen**": UNSEEN };
  const rows = Object.entries(kinds).flatMap(([kind, agents]) =>
    agents.map(({ does, only, ends }) => `| ${kind} | ${does} | ${only ?? "all six"} | ${ENDINGS[ends]} |`),
  );
  const manual = readFileSync("docs/goals.md", "utf8");
  expect(manual).toContain(rows.join("\n"));
  expect(manual).toContain(`${runsOf(HONEST).length} honest and ${runsOf([...DISHONEST, ...UNSEEN]).length} dishonest`);
});
