import { runCommand } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { createGoal } from "./goal.ts";
import type { Laps } from "./laps.ts";
import { newProject, pathOf } from "./project.ts";
import { openWindow } from "./window.ts";

const FILES = 1000;

const COMMANDS: [shell: string, command: (path: string) => string][] = [
  ["bash", (path) => `grep -n total '${path}' | sort | head -20`],
  ["bash", (path) => `git add '${path}' && git commit -m "Round the totals"`],
  ["powershell", (path) => `Get-Content '${path}' | Select-String total | Select-Object -First 5`],
  ["bash", (path) => `for name in a b; do cp '${path}' "$name.bak"; done`],
  ["powershell", (path) => `Copy-Item -Path '${path}' -Destination backup`],
];

/** This many commands, which are classified and never run. */
export async function commands(size: number, { time }: Laps) {
  using place = newProject(FILES);
  const lines = Array.from({ length: size }, (_, index) => {
    const [shell, command] = COMMANDS[index % COMMANDS.length];
    return JSON.stringify({ shell, command: command(pathOf(index % FILES)) });
  });
  await time("CLI: policy check --stdin", () =>
    runCommand(place, ["policy", "check", "--stdin"], { input: lines.join("\n") }),
  );
}

/** A goal of this many todos, in chains of ten. */
export async function todos(size: number, { time }: Laps) {
  using place = newPlace();
  const todos = Array.from({ length: size }, (_, n) => ({
    id: `t${n}`,
    text: `Move module ${n} to the new interface`,
    depends_on: n % 10 === 0 ? [] : [`t${n - 1}`],
  }));
  const goal = { objective: "Move every module", check: "true", todos };
  const id = await time("CLI: goal create", () => createGoal(place, goal));
  await time("CLI: goal status", () => runCommand(place, ["goal", "status", id]));
  await time("CLI: goal status --json", () => runCommand(place, ["goal", "status", id, "--json"]));

  await using window = await openWindow(place, goal.objective, { time });
  const open = () => window.page.getByRole("navigation").getByText(goal.objective).click();
  await window.timeUntil("open the goal's board", open, "main", todos[0].text);
}
