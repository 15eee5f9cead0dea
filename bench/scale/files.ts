import assert from "node:assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { calls, says, startModel } from "../../test/support/model.ts";
import { longhaul } from "../race/contestant.ts";
import { runTurn } from "../race/turn.ts";
import type { Step } from "../race/work.ts";
import { runCommand, serve, variablesFor } from "../support/longhaul.ts";
import type { Place } from "../support/place.ts";
import { createGoal } from "./goal.ts";
import type { Laps } from "./laps.ts";
import { markOf, newProject, pathOf } from "./project.ts";
import { openWindow } from "./window.ts";

/** A workspace of this many files. */
export async function files(size: number, laps: Laps) {
  using place = newProject(size);
  await throughCommandLine(place, size - 1, laps);
  await throughEngine(place, size - 1, laps);
  await throughWindow(place, size - 1, laps);
  await throughGoal(place, laps);
}

function write(path: string): Step {
  return { call: longhaul.shell(`echo written > ${path} && cat ${path}`), proof: "written" };
}

async function throughCommandLine(place: Place, last: number, { time, note }: Laps) {
  async function turn(title: string, steps: Record<string, Step>) {
    const { startMs, stepMs } = await time(`CLI: ${title}`, () => runTurn(longhaul, place, Object.values(steps)));
    note(`CLI: ${title}: to first request`, startMs);
    for (const [index, name] of Object.keys(steps).entries()) note(`CLI: ${title}: ${name}`, stepMs[index]);
  }

  await turn("a turn that reads", {
    "first step": { call: longhaul.read(pathOf(last)), proof: markOf(last) },
    glob: { call: calls("glob", { pattern: `**/Item${last}View.*` }), proof: pathOf(last) },
    search: { call: calls("search", { pattern: markOf(last) }), proof: pathOf(last) },
  });
  await turn("the first turn that writes", { "first checkpoint": write("one.txt"), "next write": write("two.txt") });
  await turn("a later one", { checkpoint: write("three.txt"), "next write": write("four.txt") });
  await time("CLI: undo", () => runCommand(place, ["undo", "--yes"]));
  assert(!existsSync(join(place.workspace, "four.txt")), "The undo left the file.");

  await turn("a turn that moves a fifth of the files", {
    "the move": { call: longhaul.shell("mv docs moved && echo moved-all"), proof: "moved-all" },
  });
  await time("CLI: undo that", () => runCommand(place, ["undo", "--yes"]));
  assert(existsSync(join(place.workspace, pathOf(2))), "The undo did not bring the files back.");
}

async function throughEngine(place: Place, last: number, { time }: Laps) {
  await using engine = await serve(place);
  const find = (query: string) => () => engine.api["workspace/listFiles"]({ workspace: place.workspace, query });
  await time("Engine: @ files, first key", find("i"), (paths) => paths.length > 0);
  await time("Engine: @ files, next key", find("it"), (paths) => paths.length > 0);
  await time("Engine: @ files, a whole name", find(`item${last}v`), ([path]) => path === pathOf(last));
}

async function throughWindow(place: Place, last: number, laps: Laps) {
  await using window = await openWindow(place, "Do the steps.", laps);
  const type = () => window.page.getByRole("textbox", { name: "Message" }).fill(`@item${last}v`);
  await window.timeUntil("@ files, a whole name", type, "[role=option]", `Item${last}View`);
}

/** The check names a test runner, but it passes before that would run. */
async function throughGoal(place: Place, { time }: Laps) {
  await using model = await startModel([calls("write_file", { path: "done.txt", content: "" }), says("Done.")]);
  const goal = { objective: "Finish", check: "test -f done.txt || pytest", todos: [{ text: "Write done.txt" }] };
  const id = await time("CLI: goal create", () => createGoal(place, goal));
  const variables = variablesFor(place.home, model.url);
  await time("CLI: goal run, one attempt", () => runCommand(place, ["goal", "run", id, "--yes"], { variables }));
}
