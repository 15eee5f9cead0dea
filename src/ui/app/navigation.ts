import type { Need } from "../../protocol/index.ts";
import { attachmentAt } from "../attached/directory.ts";
import type { Quote } from "../explain/quote.ts";
import { createStore, perKey } from "../store.ts";
import { prefer, preferences } from "./preferences.ts";

/** Where the ledger opens: at a record, at the request behind a message, at its chart, or else at its end. */
export type LedgerTarget = { record?: string; requestBehind?: string; chart?: true; thread?: string };

/** Which changes are shown: a turn's, else the whole session's, and which file of them. */
export type ChangesTarget = { turn?: string; path?: string };

/** What fills the content area. `at` is a message to scroll to. */
export type View =
  | { kind: "conversation"; at?: string }
  | { kind: "questions" }
  | { kind: "ledger"; target: LedgerTarget }
  | { kind: "changes"; target: ChangesTarget }
  | { kind: "goals"; goal?: string }
  | { kind: "needs" };

export type FileTarget = { path: string; line?: number };

/** `selection` is text sent from the conversation: a new object each time, even for the same text. */
export type Pane = { kind: "explain"; selection?: Quote } | { kind: "files"; file?: FileTarget };

export type DialogName = "settings" | "palette" | "keys";

export const view = createStore<View>({ kind: "conversation" });
export const pane = createStore<Pane | undefined>(undefined);
export const dialog = createStore<DialogName | undefined>(undefined);

export function showSession(session: string | null, at?: string): void {
  const attachment = attachmentAt(session);
  if (attachment) {
    showGoals(attachment.goal);
    return;
  }
  if (session !== preferences.get().session) {
    pane.update((open) => open && { kind: open.kind });
    prefer({ session });
  }
  showConversation(at);
}

/** The screen outside a session from which the person came to its changes or its ledger. */
let cameFrom: View | undefined;

/** Opens a session's changes or ledger so that `goBack` returns here. */
export function peekAtSession(session: string, show: () => void): void {
  const here = view.get();
  showSession(session);
  show();
  cameFrom = isOfSession(here) ? undefined : here;
}

export function isPeeking(): boolean {
  return cameFrom !== undefined;
}

export function goBack(): void {
  const target = cameFrom;
  cameFrom = undefined;
  view.set(target ?? { kind: "conversation" });
}

export function showConversation(at?: string): void {
  cameFrom = undefined;
  view.set({ kind: "conversation", at });
}

export function showLedger(target: LedgerTarget = {}): void {
  view.set({ kind: "ledger", target });
}

const lastChanges = perKey(() => createStore<ChangesTarget>({}));

/** With no target, where the person left off: following a link to the ledger must not lose their place. */
export function showChanges(target?: ChangesTarget): void {
  const last = lastChanges(preferences.get().session ?? "");
  if (target) last.set(target);
  view.set({ kind: "changes", target: last.get() });
}

/** One goal, or without one the list. */
export function showGoals(goal?: string): void {
  view.set({ kind: "goals", goal });
}

export function showNeeds(): void {
  view.set({ kind: "needs" });
}

/** Goes to the goal or the session that asks. */
export function showNeed({ gate, session }: Need): void {
  if (gate) showGoals(gate.goal);
  else showSession(session);
}

export function isOfSession({ kind }: View): boolean {
  return kind !== "goals" && kind !== "needs";
}

export function explain(selection: Quote): void {
  pane.set({ kind: "explain", selection });
}

/** One file in the Files pane, or without one the list. */
export function showFile(file: FileTarget | undefined): void {
  pane.set({ kind: "files", file });
}

export function togglePane(kind: Pane["kind"]): void {
  pane.update((open) => (open?.kind === kind ? undefined : { kind }));
}

export function closeDialog(): void {
  dialog.set(undefined);
}
