import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { GoalState } from "../../src/protocol/goals.ts";
import { connectClient, hostEngine, type Scene, setScene } from "../support/engine.ts";
import { calls, type ModelRequest, type Reply, says } from "../support/model.ts";

export const CHECK_SCRIPT = 'grep -qs right answer.txt || { echo "the answer is wrong"; exit 1; }\n';

export const runs = (command: string) => calls("shell", { command });
export const solves = runs("echo right > answer.txt");
export const claims = says("Done.");

export function lastOrder({ messages }: ModelRequest) {
  return messages.findLast(({ role }) => role === "user")?.content ?? "";
}

/** A model that takes one step in each turn and then says that it is done. */
export function oneStep(step: (order: string) => Reply | Promise<Reply>) {
  return (request: ModelRequest) => (request.messages.at(-1)?.role === "tool" ? claims : step(lastOrder(request)));
}

/** A goal in a real engine, granted but not started. */
export async function setGoal(draft: object, scene: Scene = {}, prepareHome?: (home: string) => unknown) {
  const { model, workspace, home } = await setScene(scene);
  prepareHome?.(home);
  let host = await hostEngine(home);
  let client = connectClient(host.address);
  const { id: goal } = await client.api["goal/create"]({ objective: "Find the answer", workspace, ...draft });
  await client.api["goal/grant"]({ goal });

  const app = {
    ...{ model, workspace, home, goal },
    get client() {
      return client;
    },
    get api() {
      return client.api;
    },
    status: () => client.api["goal/status"]({ goal }),
    evidence: () => client.api["goal/evidence"]({ goal }),
    outcomes: async () => (await app.evidence()).map(({ outcome }) => outcome),
    read: (path: string) => readFileSync(join(workspace, path), "utf8"),
    /** The status, once the goal is in one of the states. */
    async reaches(...states: GoalState[]) {
      for (;;) {
        const status = await app.status();
        if (states.includes(status.state)) return status;
        await client.next("goal", (event) => event.goal.id === goal && states.includes(event.goal.state));
      }
    },
    rest: () => app.reaches("finished", "needs_you", "waiting", "stopped"),
    async run() {
      await client.api["goal/start"]({ goal });
      return app.rest();
    },
    /** Decides the first gate, and waits for what follows. */
    async resolve(approve: boolean, text?: string) {
      const [gate] = (await app.status()).gates;
      await client.api["gate/resolve"]({ gate: gate.id, approve, text });
      return app.rest();
    },
    /** Says yes to the review that work with no proof ends in. */
    async accept() {
      const isReview = ({ kind }) => kind === "review";
      while (!(await app.status()).gates.some(isReview)) await client.next("goal");
      await client.api["gate/resolve"]({ gate: (await app.status()).gates.find(isReview).id, approve: true });
      return app.rest();
    },
    /** Quits Longhaul and opens it again. */
    async reopen(meanwhile = async () => {}) {
      client.close();
      await host.stop();
      await meanwhile();
      host = await hostEngine(home);
      client = connectClient(host.address);
    },
  };
  return app;
}

/** What the person's own command prints. */
export function bash(cwd: string, line: string) {
  return execFileSync("bash", ["-c", line], { cwd, encoding: "utf8" });
}

/** The text of the todo that an order is for. */
export function todoIn(order: string) {
  return /(?:todo now|goal's check): (.*)/.exec(order)?.[1] ?? "";
}

/** A model that runs each todo's text as a command. */
export const obeys = oneStep((order) => runs(todoIn(order)));

/** Todos for a model that `obeys`, each with a check that fails until it is done. */
export const making = (...names: string[]) =>
  names.map((name) => ({ id: name, text: `touch ${name}`, check: `test -e ${name}` }));

/** A promise, and the function that resolves it. */
export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Gives a function whose promise resolves once it has been called `count` times. */
export function meeting(count: number) {
  const { open, opened } = latch();
  let left = count;
  return () => {
    if (--left === 0) open();
    return opened;
  };
}
