import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Journal, readJournals } from "./journal.ts";
import { describeNet, netChanges } from "./net.ts";
import { type SessionScope, storeOf, untoldFolder } from "./places.ts";
import { recoverCrashed } from "./recovery.ts";

export type UndoNotice = { text: string; markTold(): void };

const MOST_PATHS = 40;
const OUTCOMES = { added: "back", edited: "restored", deleted: "removed" };

export function markUntold(scope: SessionScope, undoId: string): void {
  mkdirSync(untoldFolder(scope), { recursive: true, mode: 0o700 });
  writeFileSync(join(untoldFolder(scope), undoId), "", { mode: 0o600 });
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

  const text = describeUndos(undos.filter((undo) => undo.end));
  if (text) return { text, markTold };
  markTold();
  return undefined;
}

function describeUndos(undos: Journal[]): string | undefined {
  const files = netChanges(undos).map(describeNet);
  if (files.length === 0) return undefined;
  return [
    "The user ran undo, so these paths are no longer as you left them:",
    ...files.slice(0, MOST_PATHS).map(({ path, change }) => `- ${JSON.stringify(path)}: ${OUTCOMES[change]}`),
    ...(files.length > MOST_PATHS ? [`- and ${files.length - MOST_PATHS} more`] : []),
    "Read a file again before you change it. Do not redo what was undone unless the user asks.",
  ].join("\n");
}
