import { listSessions, openSession } from "../../src/session/library.ts";
import { calls, says, startModel } from "../../test/support/model.ts";
import { longhaul } from "../race/contestant.ts";
import { runTurn } from "../race/turn.ts";
import { runCommand, serve, settingsFor } from "../support/longhaul.ts";
import type { Place } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { repeat, timed } from "../support/time.ts";
import type { Laps } from "./laps.ts";
import { newProject, pathOf } from "./project.ts";
import { openWindow } from "./window.ts";

const FILES = 100;
const REQUESTS_A_SESSION = 4;

/** This many short sessions in one workspace. */
export async function sessions(size: number, laps: Laps) {
  const { time, note } = laps;
  using place = newProject(FILES);
  note("Library: a new session of 3 steps, p50", median(await makeSessions(place, size)));
  const areAll = (listed: unknown[]) => listed.length === size;
  await time("Library: list", () => listSessions(place.workspace, place.home), areAll);

  await time("CLI: sessions", () => runCommand(place, ["sessions"]));
  note("CLI: --continue to first request", (await runTurn(longhaul, place, [], { resume: true })).startMs);
  await throughEngine(place, areAll, laps);
  await throughWindow(place, laps);
}

async function throughEngine(place: Place, areAll: (listed: unknown[]) => boolean, { time }: Laps) {
  await using engine = await time("Engine: start, and add the workspace", () => serve(place));
  const { api } = engine;
  await time("Engine: list", () => api["session/list"]({}), areAll);
  await time(
    "Engine: search for the oldest answer",
    () => api["session/search"]({ query: "答案 0." }),
    (hits) => hits.length === 1,
  );
  await time("Engine: create one more", () => api["session/create"]({ workspace: place.workspace }));
}

async function throughWindow(place: Place, laps: Laps) {
  await using window = await openWindow(place, "Look into report", laps);
  const { keyboard } = window.page;
  await keyboard.press("ControlOrMeta+P");
  await window.timeUntil("search for the oldest answer", () => keyboard.insertText("答案 0."), "nav", "答案 0.");
  await window.timeUntil("open that session", () => keyboard.press("Enter"), "main", "答案 0.");
}

async function makeSessions(place: Place, count: number) {
  function answer(_request: unknown, index: number) {
    const isLast = (index + 1) % REQUESTS_A_SESSION === 0;
    if (isLast) return says(`答案 ${Math.floor(index / REQUESTS_A_SESSION)}.`);
    return calls("read_file", { path: pathOf(index % FILES) });
  }
  await using model = await startModel(answer, { record: false });
  async function runOne(number: number) {
    const session = await openSession(place);
    session.send(`Look into report ${number}`);
    await session.run({ settings: settingsFor(model.url) });
    await session.close();
  }
  return await repeat(count, (number) => timed(() => runOne(number)));
}
