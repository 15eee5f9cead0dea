import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Api, RuntimeKind } from "../../protocol/index.ts";
import { type Budget, Failure, goalDraft, readEvidence, reportOf, wasUndone } from "../../protocol/index.ts";
import { readJsonFile } from "../../system/index.ts";
import { withEngine } from "../engine.ts";
import { type Output, print, printable, tell } from "../terminal.ts";
import {
  describeDetail,
  describeEvidence,
  describeGate,
  describeProof,
  describeStatus,
  describeSummary,
  describeTests,
} from "./goal-format.ts";

type Limits = Output & Partial<Budget> & { maxCost?: number | "none"; slots?: number; windowHours?: number };
type TodoFields = Output & { check?: string; dependsOn?: string[]; priority?: number; agent?: string };
type Times = { everyMinutes?: number; forMinutes?: number };

function read<Result>(ask: (api: Api) => Promise<Result>): Promise<Result> {
  return withEngine(({ api }) => ask(api), { repeatable: true });
}

/** Makes a change to a goal, and shows the goal as it then is. */
async function change(output: Output, goal: string, make: (api: Api) => Promise<unknown>): Promise<number> {
  const status = await withEngine(({ api }) => make(api).then(() => api["goal/status"]({ goal })));
  return print(output, status, describeStatus(status));
}

export async function create(options: Output & { file: string }): Promise<number> {
  const file = resolve(options.file);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false) {
    throw new Failure("bad_input", `The goal file ${file} does not exist, or is a folder.`);
  }
  const draft = await readJsonFile(file, goalDraft).catch((error: unknown) => {
    throw new Failure("bad_input", reportOf(error).message);
  });
  const workspace = /^~($|[\\/])/.test(draft.workspace) ? draft.workspace : resolve(dirname(file), draft.workspace);
  const created = await withEngine(({ api }) => api["goal/create"]({ ...draft, workspace }));
  return print(options, created, created.id);
}

export async function status(output: Output, goal: string): Promise<number> {
  const status = await read((api) => api["goal/status"]({ goal }));
  return print(output, status, describeStatus(status));
}

export function evidence(output: Output & { markdown?: boolean }, goal: string, number?: string): Promise<number> {
  if (output.markdown && number !== undefined) {
    throw new Failure("bad_input", "--markdown is about the whole goal, so it takes no number.");
  }
  return read(async (api) => {
    if (output.markdown) {
      const report = await api["goal/report"]({ goal });
      return print(output, report, report.markdown.trimEnd());
    }
    if (number !== undefined) {
      const detail = await api["goal/evidence_detail"]({ goal, evidence: Number(number) });
      return print(output, detail, describeDetail(detail));
    }
    const [status, all] = [await api["goal/status"]({ goal }), await readEvidence(api, goal)];
    const lines = all.map(
      (one) => `${one.id}. ${describeEvidence(one)}${wasUndone(one, status) ? " Since undone." : ""}`,
    );
    if (all.length === 0 || output.json) return print(output, all, "There is none yet.");
    const files = await api["goal/changes"]({ goal }).catch(() => []);
    return print(output, all, [...lines, "", describeProof(status, all, files)].join("\n"));
  });
}

export async function list(output: Output): Promise<number> {
  const goals = await read((api) => api["goal/list"]({}));
  return print(output, goals, goals.map(describeSummary).join("\n") || "There are no goals yet.");
}

export async function stop(output: Output, goal: string): Promise<number> {
  await read((api) => api["goal/stop"]({ goal }));
  return status(output, goal);
}

export function check(options: Output & { minutes?: number }, goal: string, line?: string): Promise<number> {
  if (line === undefined && options.minutes === undefined) throw new Failure("bad_input", "Give a line, or --minutes.");
  return change(options, goal, (api) => api["goal/set_check"]({ goal, check: line, check_minutes: options.minutes }));
}

export function tests(options: Output & { usual?: boolean }, goal: string, ...globs: string[]): Promise<number> {
  if (options.usual && globs.length > 0) throw new Failure("bad_input", "Give globs or --usual, not both.");
  return read(async (api) => {
    if (options.usual || globs.length > 0) await api["goal/set_tests"]({ goal, tests: options.usual ? null : globs });
    const terms = await api["goal/terms"]({ goal });
    return print(options, { tests: terms.tests, scripts: terms.scripts }, printable(describeTests(terms)));
  });
}

export function objective(output: Output, goal: string, objective: string): Promise<number> {
  return change(output, goal, (api) => api["goal/set_objective"]({ goal, objective }));
}

export function budget(options: Limits, goal: string): Promise<number> {
  const { attempts, tokens, minutes, slots, windowHours: window_hours } = options;
  const cost = options.maxCost === "none" ? null : options.maxCost;
  return change(options, goal, (api) =>
    api["goal/budget"]({ goal, attempts, tokens, minutes, cost, slots, window_hours }),
  );
}

export function rebind(
  options: Output & { agent?: string; profile?: string; runtime?: RuntimeKind; newSession?: boolean },
  goal: string,
): Promise<number> {
  const { agent, profile, runtime, newSession: new_session } = options;
  return change(options, goal, (api) => api["goal/rebind"]({ goal, agent, profile, runtime, new_session }));
}

export async function addTodo(options: TodoFields, goal: string, text: string): Promise<number> {
  const { check, dependsOn: depends_on, priority, agent } = options;
  const added = await withEngine(({ api }) => api["todo/add"]({ goal, text, check, depends_on, priority, agent }));
  return print(options, added, added.id);
}

export function editTodo(options: TodoFields & Times, goal: string, todo: string, text?: string): Promise<number> {
  const { check, dependsOn: depends_on, priority, agent } = options;
  const times = { every_minutes: options.everyMinutes, for_minutes: options.forMinutes };
  return change(options, goal, (api) =>
    api["todo/edit"]({ goal, todo, text, check, depends_on, priority, agent, ...times }),
  );
}

export function removeTodo(output: Output, goal: string, todo: string): Promise<number> {
  return change(output, goal, (api) => api["todo/remove"]({ goal, todo }));
}

export function acceptCheck(output: Output, goal: string, todo: string): Promise<number> {
  return change(output, goal, async (api) => {
    const check = (await api["goal/status"]({ goal })).todos.find(({ id }) => id === todo)?.proposed_check;
    if (!check) throw new Failure("bad_input", `No check is proposed for a todo "${todo}".`);
    await api["todo/accept_check"]({ goal, todo, check });
    tell(`Accepted: ${printable(check)}`);
  });
}

export function declineCheck(output: Output, goal: string, todo: string): Promise<number> {
  return change(output, goal, (api) => api["todo/decline_check"]({ goal, todo }));
}

export function gates(output: Output, goal: string): Promise<number> {
  return read(async (api) => {
    const { gates } = await api["goal/status"]({ goal });
    const described = await Promise.all(gates.map((gate) => describeGate(api, gate)));
    return print(output, gates, described.join("\n\n") || "Nothing waits for you.");
  });
}

export function approve(output: Output, gate: string, ...words: string[]): Promise<number> {
  return decide(output, gate, (api) =>
    api["gate/resolve"]({ gate, approve: true, text: words.join(" ") || undefined }),
  );
}

export function reject(output: Output, gate: string, ...words: string[]): Promise<number> {
  return decide(output, gate, (api) =>
    api["gate/resolve"]({ gate, approve: false, text: words.join(" ") || undefined }),
  );
}

export function wait(output: Output, gate: string): Promise<number> {
  return decide(output, gate, (api) => api["gate/choose"]({ gate, choice: "wait" }));
}

async function decide(output: Output, gate: string, answer: (api: Api) => Promise<boolean>): Promise<number> {
  const resolved = await withEngine(({ api }) => answer(api));
  if (!resolved) throw new Failure("refused", `The gate ${gate} no longer waits.`);
  return print(
    output,
    { resolved },
    "Recorded. If Longhaul is not open, go on with longhaul goal run and the goal's id.",
  );
}
