import type { Action, Api, GoalStatus, TimelineEntry } from "../../protocol/index.ts";
import { busyLine, createLiveArea, SPIN_MS } from "../live-area.ts";
import { oneLine, styled } from "../terminal.ts";

/** A live line for each of a goal's agents, below what is printed. */
export type Board = { print(text: string): void; noteChange(): void; close(): void };

const LATEST_ATTEMPTS = 100;
const DOING: Record<Action, string> = {
  plan: "planning",
  replan: "planning again",
  work: "working on",
  verify: "verifying",
  poll: "watching",
};

export function openBoard(api: Api, goal: string): Board {
  const area = createLiveArea(process.stderr);
  let known: [GoalStatus, TimelineEntry[]] | undefined;
  let isStale = true;
  let isClosed = false;

  function draw(printed?: string[]): void {
    const lines = known && !isClosed ? linesOf(...known, process.stderr.columns || 80) : [];
    // The cursor stays in sight, so that no way of ending leaves it hidden.
    area.draw({ lines: [...lines, ""], cursor: { row: lines.length, column: 0 } }, printed);
  }

  async function tick(): Promise<void> {
    if (isStale) {
      isStale = false;
      const asked = [api["goal/status"]({ goal }), api["goal/timeline"]({ goal, limit: LATEST_ATTEMPTS })] as const;
      // The command itself reports an engine or a goal that has gone.
      known = await Promise.all(asked).catch(() => undefined);
    }
    if (isClosed) return;
    draw();
    timer.refresh();
  }

  const timer = setTimeout(tick, SPIN_MS).unref();
  return {
    print: (text) => draw([text]),
    noteChange() {
      isStale = true;
    },
    close() {
      isClosed = true;
      clearTimeout(timer);
      draw();
    },
  };
}

function linesOf({ agents, todos, progress }: GoalStatus, timeline: TimelineEntry[], width: number): string[] {
  const open = timeline.filter(({ ended_at }) => ended_at === undefined);
  const lineOf = (who: string, entry: TimelineEntry): string => {
    const todo = todos.find(({ id }) => id === entry.todo);
    return busyLine(`${who}: ${activityOf(entry, todo?.text ?? "")}`, entry.began_at, width);
  };
  return [
    ...agents.map(({ id }) => {
      const entry = open.findLast(({ agent }) => agent === id);
      return entry ? lineOf(id, entry) : styled("dim", `  ${oneLine(id, 40)}: idle`);
    }),
    ...open.filter(({ agent }) => !agent).map((entry) => lineOf("Longhaul", entry)),
    styled("dim", `  ${progress.done} of ${progress.total} done · Ctrl+C stops`),
  ];
}

function activityOf({ action, checks, turn_ended_at, landing_at }: TimelineEntry, todo: string): string {
  const check = checks.findLast(({ ended_at }) => ended_at === undefined);
  if (check) return `${check.kind === "setup" ? "setting up" : "checking"} with ${check.line}`;
  return `${landing_at ? "landing" : turn_ended_at ? "waiting to land" : DOING[action]} ${todo}`;
}
