import { describe, expect, test } from "vitest";
import { CHECK_SCRIPT, claims, meeting, oneStep, setGoal, todoIn } from "../goals/support.ts";
import { calls, type Script, stalls } from "../support/model.ts";
import { RUNTIMES, toolsOn, withRuntimes } from "./support.ts";

describe.each(RUNTIMES)("%s", (runtime) => {
  const runs = toolsOn(runtime).run;
  const solves = runs("echo right > answer.txt");

  function goalOn(script: Script, draft: object = {}) {
    const todos = [{ text: "Write the answer", check: "sh check.sh" }];
    return setGoal({ runtime, todos, ...draft }, { script, files: { "check.sh": CHECK_SCRIPT } }, withRuntimes);
  }

  test("a false claim completes nothing, and the next attempt in the same session earns the one slot", async () => {
    const app = await goalOn([runs("echo wrong > answer.txt"), claims, solves, claims]);
    expect(await app.run()).toMatchObject({ state: "finished", attempts: 2, slots_spent: 1 });

    expect(app.model.bodies[2]).toContain("the answer is wrong");
    expect(app.model.bodies[2]).toContain("echo wrong");
    const sessions = await app.api["session/list"]({});
    expect(sessions.map((session) => session.runtime ?? "builtin")).toEqual([runtime]);
  });

  test("a question put with report becomes a gate, and the work goes on after a restart", async () => {
    const question = calls("report", { status: "question", text: "Which answer?" });
    const app = await goalOn([question, claims, solves, claims]);
    expect(await app.run()).toMatchObject({ state: "needs_you", slots_spent: 0 });

    await app.reopen();
    expect((await app.resolve(true, "The right one.")).state).toBe("finished");
    expect(app.model.bodies.at(-1)).toContain("Noted. End your turn now.");
  });

  test("Stop interrupts an attempt, and starting again keeps the session", async () => {
    const app = await goalOn([stalls("Thinking"), solves, claims]);
    await app.api["goal/start"]({ goal: app.goal });
    await app.model.received(1);
    await app.api["goal/stop"]({ goal: app.goal });
    expect(await app.reaches("stopped")).toMatchObject({ slots_spent: 0 });

    expect((await app.run()).state).toBe("finished");
    expect(await app.api["session/list"]({})).toHaveLength(1);
  });

  test("two agents work at once, each in its own lane, and the folder gets both todos", async () => {
    const meet = meeting(2);
    const todos = ["a", "b"].map((name) => ({ text: `ls > ${name}`, check: `test -e ${name}` }));
    const app = await goalOn(
      oneStep((order) => meet().then(() => runs(todoIn(order)))),
      { todos, parallel: 2 },
    );
    expect(await app.run()).toMatchObject({ state: "finished", attempts: 2, agents: [{ runtime }, { runtime }] });
    expect(["a", "b"].map(app.read)).toEqual(["a\ncheck.sh\n", "b\ncheck.sh\n"]);
  });

  test("the token budget ends the work", async () => {
    const app = await goalOn(
      oneStep(() => runs("true")),
      { budget: { tokens: 1000 } },
    );
    expect(await app.run()).toMatchObject({ state: "needs_you", slots_spent: 0 });
    expect(app.model.requests).toHaveLength(1);
  });
});
