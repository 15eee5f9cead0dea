import type { CopyConflict, SnapshotChange } from "../../protocol/index.ts";
import { Failure } from "../../protocol/index.ts";
import {
  latestSession,
  openSession,
  readMeta,
  realWorkspace,
  relocateSessions,
  sessionFolder,
} from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import { applyCopy, copyPatch, copyStatus, discardCopy, type SessionScope, updateCopy } from "../../workspace/index.ts";
import { confirm } from "../ask.ts";
import { EXIT } from "../exit.ts";
import { hasTerminal, oneLine, plural, printable, tell } from "../terminal.ts";

type Options = { workspace: string; session?: string; stat?: boolean; update?: boolean; yes?: boolean };

const WIDTH = 300;
const MOST_IGNORED = 10;
const MARKS = { added: "A", edited: "M", deleted: "D", renamed: "R" };
const CONFLICTS = {
  text: "both changed the same lines",
  binary: "both changed it, and it cannot be merged by lines",
  deleted: "one deleted it, the other changed it",
  renamed: "each gave it another name",
  type: "each made it another kind of thing",
};

async function chosenScope(options: Options): Promise<SessionScope> {
  const place = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  await relocateSessions(place);
  const sessionId = options.session ?? latestSession(place);
  if (readMeta(sessionFolder(place, sessionId)).lane) return { ...place, sessionId };
  throw new Failure(
    "bad_input",
    `Session ${sessionId} works in the folder itself, and has no copy. Name another with --session ID, or start one with: longhaul run --lane`,
  );
}

/** As the session's one writer, so that no turn runs meanwhile. */
async function change<Result>(
  scope: SessionScope,
  work: (scope: SessionScope, folder: string) => Promise<Result>,
): Promise<Result> {
  const session = await openSession({ ...scope, id: scope.sessionId });
  return session.changeCopy((own) => work(own, session.folder)).finally(session.close);
}

export async function diff(options: Options): Promise<number> {
  const scope = await chosenScope(options);
  const { changes } = await copyStatus(scope);
  const ignored = changes.filter((each) => each.ignored);
  if (changes.length === 0) tell(`Session ${scope.sessionId} has no changes to apply.`);
  else if (options.stat) console.log(rowsOf(changes));
  else {
    const patch = await copyPatch(scope);
    process.stdout.write(process.stdout.isTTY ? printable(patch.toString()) : patch);
    if (ignored.length > 0)
      tell(`Not in the patch, because git ignores them. Apply writes them too:\n${rowsOf(ignored)}`);
  }
  return EXIT.done;
}

export async function apply(options: Options): Promise<number> {
  const scope = await chosenScope(options);
  const session = `--session ${scope.sessionId}`;
  const resolve = `longhaul run ${session} --yes "Resolve the conflicts."`;
  if (options.update) {
    const conflicts = await change(scope, updateCopy);
    console.log("Your edits were merged into the copy. Your folder is unchanged.");
    if (conflicts.length > 0)
      console.log(
        `${conflictRows(conflicts)}\nWhere there are no markers, the copy's side was kept.\nNext: ${resolve}`,
      );
    return EXIT.done;
  }
  const report = await change(scope, applyCopy);
  if ("undo_id" in report && report.undo_id) tell(`To take it back: longhaul undo ${session} --turn ${report.undo_id}`);
  switch (report.state) {
    case "applied":
      if (report.changes.length === 0) console.log(`Session ${scope.sessionId} has no changes to apply.`);
      else console.log(`Applied ${plural(report.changes.length, "file")}:\n${rowsOf(report.changes)}`);
      if (report.branch) console.log(`Its commits are on the branch ${report.branch}.`);
      for (const { path, branch } of report.nested ?? [])
        console.log(`Its commits in ${oneLine(path, WIDTH)} are on the branch ${branch} there.`);
      if (report.setup) console.log(`Its dependencies changed. To install them here: ${report.setup}`);
      return EXIT.done;
    case "conflict":
      console.log(`Nothing was written, because these conflict with your folder:\n${conflictRows(report.conflicts)}`);
      console.log(`To settle them in the copy: longhaul apply ${session} --update`);
      return EXIT.needsPerson;
    case "unresolved":
      console.log(
        `Nothing was written, because conflict markers remain in: ${oneLine(report.paths.join(", "), WIDTH)}\nNext: ${resolve}`,
      );
      return EXIT.needsPerson;
    case "unfinished":
      for (const { path, message = "it changed meanwhile" } of report.left)
        console.log(oneLine(`Not written: ${path} (${message})`, WIDTH));
      console.log(`The work is kept. To write the rest: longhaul apply ${session}`);
      return EXIT.failed;
  }
}

export async function discard(options: Options): Promise<number> {
  const scope = await chosenScope(options);
  const { changes } = await copyStatus(scope);
  const asks = changes.length > 0 && !options.yes && hasTerminal();
  if (asks && !(await confirm(`${rowsOf(changes)}\nDiscard these?`))) return EXIT.needsPerson;
  const kept = await change(scope, discardCopy);
  if (changes.length === 0) console.log(`Session ${scope.sessionId} had no changes to discard.`);
  else console.log(`Discarded ${plural(changes.length, "changed file")} of session ${scope.sessionId}.`);
  if (kept.patch) console.log(`A patch of them is kept with the session: ${kept.patch}`);
  if (kept.files) console.log(`Those that git ignores, or that are too large for a patch, are kept in: ${kept.files}`);
  return EXIT.done;
}

/** A build can leave thousands of ignored files. */
function rowsOf(changes: SnapshotChange[]): string {
  const ignored = changes.filter((each) => each.ignored);
  const rows = [...changes.filter((each) => !each.ignored), ...ignored.slice(0, MOST_IGNORED)].map((each) => {
    const size = each.ignored ? "ignored by git" : each.binary ? "binary" : `+${each.added} -${each.removed}`;
    return `  ${MARKS[each.change]} ${oneLine(each.from ? `${each.from} -> ${each.path}` : each.path, WIDTH)} (${size})`;
  });
  const more = ignored.length - MOST_IGNORED;
  return [...rows, ...(more > 0 ? [`  and ${more} more that git ignores`] : [])].join("\n");
}

function conflictRows(conflicts: CopyConflict[]): string {
  return conflicts.map(({ path, kind }) => `  ${oneLine(path, WIDTH)} (${CONFLICTS[kind]})`).join("\n");
}
