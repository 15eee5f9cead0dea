import assert from "node:assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { calls } from "../../test/support/model.ts";
import { longhaul } from "../race/contestant.ts";
import { runTurn } from "../race/turn.ts";
import type { Step } from "../race/work.ts";
import { runCommand, serve } from "../support/longhaul.ts";
import type { Place } from "../support/place.ts";
import type { Laps } from "./laps.ts";
import { markOf, newProject, pathOf } from "./project.ts";

/** A workspace of this many files. */
export async function files(size: number, laps: Laps) {
  using place = newProject(size);
  await throughCommandLine(place, size - 1, laps);
  await throughEngine(place, size - 1, laps);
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
}

async function throughEngine(place: Place, last: number, { time }: Laps) {
  await using engine = await serve(place);
  const find = (query: string) => () => engine.api["workspace/listFiles"]({ workspace: place.workspace, query });
  await time("Engine: @ files, first key", find("i"), (paths) => paths.length > 0);
  await time("Engine: @ files, next key", find("it"), (paths) => paths.length > 0);
  await time("Engine: @ files, a whole name", find(`item${last}v`), ([path]) => path === pathOf(last));
}
