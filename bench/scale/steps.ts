import { auditSession, openSession } from "../../src/session/library.ts";
import { calls } from "../../test/support/model.ts";
import { longhaul } from "../race/contestant.ts";
import { runTurn } from "../race/turn.ts";
import type { Step } from "../race/work.ts";
import { runCommand, serve } from "../support/longhaul.ts";
import type { Place } from "../support/place.ts";
import { median } from "../support/stats.ts";
import type { Laps } from "./laps.ts";
import { markOf, newProject, pathOf } from "./project.ts";
import { openWindow } from "./window.ts";

const FILES = 500;

/** One session of this many steps. */
export async function steps(size: number, laps: Laps) {
  using place = newProject(FILES);
  await throughCommandLine(place, size, laps);
  await throughWindow(place, laps);
  await throughEngine(place, size, laps);
}

/** Mostly reads, with a command, a write and a search now and then. */
function stepOf(index: number): Step {
  const file = (index * 7) % FILES;
  if (index % 100 === 99) return { call: calls("search", { pattern: markOf(file) }), proof: pathOf(file) };
  if (index % 10 === 9) return { call: longhaul.shell(`echo ran-${index}-end`), proof: `ran-${index}-end` };
  if (index % 10 === 4) {
    const path = `notes/${index}.md`;
    return { call: calls("write_file", { path, content: `Step ${index}\n` }), proof: path };
  }
  return { call: longhaul.read(pathOf(file)), proof: markOf(file) };
}

async function throughCommandLine(place: Place, size: number, { time, note }: Laps) {
  const work = Array.from({ length: size }, (_, index) => stepOf(index));
  const turn = await time("CLI: the whole turn", () => runTurn(longhaul, place, work));
  note("CLI: one of the last 100 steps, p50", median(turn.stepMs.slice(-100)));
  note("CLI: peak RSS, MB", turn.peakBytes / 1e6);

  const recall = { call: calls("recall", { query: "ran-9-end" }), proof: "ran-9-end" };
  const resumed = await runTurn(longhaul, place, [recall], { resume: true });
  note("CLI: resume to first request", resumed.startMs);
  note("CLI: recall an early result", resumed.stepMs[0]);
  await time("CLI: audit verify", () => runCommand(place, ["audit", "verify"]));
  await time("CLI: audit requests", () => runCommand(place, ["audit", "requests"]));
  await time("CLI: undo --dry-run", () => runCommand(place, ["undo", "--dry-run"]));
}

async function throughWindow(place: Place, laps: Laps) {
  await using window = await openWindow(place, "Do the steps.", laps);
  const { page, timeUntil } = window;
  const press = (keys: string) => () => page.keyboard.press(`ControlOrMeta+Shift+${keys}`);
  await timeUntil("open the session", () => page.locator(".session-item .side-main").click(), "main", "Done.");
  await timeUntil("its changes", press("D"), "[role=treeitem]", "4.md");
  await timeUntil("its ledgers", press("L"), "[role=tree][aria-label=Messages]", "Done.");
  await timeUntil("its chart", () => page.getByRole("tab", { name: "Chart" }).click(), ".chart h2", "Request");
  await timeUntil("a move in the chart", () => page.keyboard.press("Home"), ".chart h2", "Request 1 of");
}

async function throughEngine(place: Place, size: number, { time }: Laps) {
  await using engine = await serve(place);
  const { api } = engine;
  const [{ id: session, name }] = await api["session/list"]({});
  const { folder } = await api["ledger/meta"]({ session });
  const middle = `m${size}`;

  const { marks } = await time("Engine: open", () => api["history/open"]({ session }));
  const done = marks.find(({ event }) => event === "done")?.id ?? "";
  await time("Engine: the long turn's summary", () => api["summary/turn"]({ session, done }));
  await time(
    "Engine: the chart",
    () => api["ledger/chart"]({ session }),
    ({ points }) => points.length > size,
  );
  await time("Engine: list the changes", () => api["changes/list"]({ session }));
  await time(
    "Engine: the request behind a message",
    () => api["ledger/request"]({ session, id: middle }),
    ({ body }) => body,
  );
  await time(
    "Engine: export",
    () => api["session/export"]({ session }),
    ({ markdown }) => markdown.includes("Done."),
  );
  await time("Engine: fork in the middle", () => api["session/fork"]({ session, message_id: middle }));

  await time("Library: open and close", async () => (await openSession({ ...place, id: name })).close());
  await time(
    "Library: audit",
    () => auditSession(folder),
    ({ requests, faults }) => requests > size && faults.length === 0,
  );
}
