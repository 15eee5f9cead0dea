import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { UndoReport } from "../../protocol/index.ts";
import { shown } from "../snapshots/names.ts";
import { type SessionScope, storeOf, untoldFolder } from "../snapshots/places.ts";
import { type Journal, readJournals } from "./journal.ts";
import { describeChange, type NetChange, netChanges } from "./net-change.ts";
import { recoverCrashed } from "./recovery.ts";

export type UndoNotice = { text: string; markTold(): void };

const MOST_PATHS = 40;
const OUTCOMES = { added: "back", edited: "restored", deleted: "removed" };

/** Without `text`, what to say is read from the journal of the undo that has this name. */
export function markUntold(scope: SessionScope, name: string, text = ""): void {
  mkdirSync(untoldFolder(scope), { recursive: true, mode: 0o700 });
  writeFileSync(join(untoldFolder(scope), name), text, { mode: 0o600 });
}

/** The session that a rewind makes has no memory of the changes that the rewind left in place. */
export function tellOfRewind(
  fork: SessionScope,
  { conflicts, meanwhile = [], repository, lost_turns }: UndoReport,
): void {
  const paths = new Set([...conflicts, ...meanwhile].map(({ path }) => path));
  if (repository?.kept) paths.add(".git");
  if (paths.size === 0 && !lost_turns) return;
  const lines = [
    "The user rewound the conversation to this point, but not every later change to files was undone.",
    ...listed([...paths].map((path) => `- ${JSON.stringify(path)}: still holds later changes`)),
    "Read a file again before you rely on it or change it.",
  ];
  markUntold(fork, "rewind", lines.join("\n"));
}

export async function readNotice(scope: SessionScope): Promise<UndoNotice | undefined> {
  await recoverCrashed(scope);
  const folder = untoldFolder(scope);
  const untold = readdirSync(folder);
  const undos = readJournals(storeOf(scope), ({ id }) => untold.includes(id));
  const told = untold.filter((id) => !undos.some((undo) => undo.id === id && !undo.end));

  function markTold(): void {
    for (const id of told) rmSync(join(folder, id), { force: true });
    if (readdirSync(folder).length === 0) rmdirSync(folder);
  }

  const written = untold.map((name) => readFileSync(join(folder, name), "utf8"));
  const text = [...written, describeUndos(undos.filter((undo) => undo.end))].filter(Boolean).join("\n\n");
  if (text) return { text, markTold };
  markTold();
  return undefined;
}

function describeUndos(undos: Journal[]): string | undefined {
  const files = netChanges(undos);
  const hasRepository = undos.some(({ repository }) => repository.length > 0);
  if (files.length === 0 && !hasRepository) return undefined;
  const left = undos.at(-1)?.end?.left ?? [];
  return [
    "The user ran undo, so these paths are no longer as you left them:",
    ...listed(files.map((file) => `- ${JSON.stringify(shown(file.key))}: ${outcomeOf(file, undos)}`)),
    ...(hasRepository ? ['- ".git": HEAD, the index, stashes or an open merge were put back'] : []),
    ...(left.length > 0
      ? ["These were not wholly undone:", ...listed(left.map((key) => `- ${JSON.stringify(shown(key))}`))]
      : []),
    "Read a file again before you change it. Do not redo what was undone unless the user asks.",
  ].join("\n");
}

/** Names the lines, if hunks are all that was undone in the file. */
function outcomeOf(file: NetChange, undos: Journal[]): string {
  const spans = undos
    .filter(({ steps }) => steps.some(({ key }) => key === file.key))
    .map(({ start }) => start.note === "undo" && start.hunk && [...new Set(start.hunk.lines)].join("-"));
  if (spans.every(Boolean)) return `your change at line ${spans.join(", ")} was taken back`;
  return spans.some(Boolean) ? "changed by undoing single hunks" : OUTCOMES[describeChange(file).change];
}

function listed(rows: string[]): string[] {
  return rows.length > MOST_PATHS ? [...rows.slice(0, MOST_PATHS), `- and ${rows.length - MOST_PATHS} more`] : rows;
}
