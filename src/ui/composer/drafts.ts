import type { Input } from "../../protocol/index.ts";
import { splitFiles, withFiles } from "../../protocol/index.ts";
import { api, subscribe } from "../api.ts";
import { prefer, preferences } from "../app/preferences.ts";
import { attempt, toast } from "../app/toasts.ts";
import { addAttached, attachedTo, filesOf } from "../attachments/attachments.ts";
import { createStore, perKey, type Store } from "../store.ts";

const PAUSE_MS = 300;

export const draftOf = perKey((session) => savedOnChange(session, createStore("")));

/** Messages that were sent, until the engine confirms that it has saved them. */
export const outboxOf = perKey((session) => savedOnChange(session, createStore<{ key: string; text: string }[]>([])));

const unsaved = new Set<string>();
let timer: ReturnType<typeof setTimeout> | undefined;
let restoring = false;

function savedOnChange<T>(session: string, store: Store<T>): Store<T> {
  store.subscribe(() => {
    if (restoring) return;
    unsaved.add(session);
    clearTimeout(timer);
    timer = setTimeout(saveDrafts, PAUSE_MS);
  });
  return store;
}

function saveDrafts(): void {
  for (const session of unsaved) {
    const unsent = outboxOf(session).get();
    const text = joined(...unsent.map((each) => each.text), draftOf(session).get());
    void attempt(api["draft/set"]({ key: session, text }));
  }
  unsaved.clear();
}

function joined(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

export async function restoreDrafts(): Promise<void> {
  const drafts = await attempt(api["draft/list"]({}));
  restoring = true;
  for (const [session, text] of Object.entries(drafts ?? {})) draftOf(session).set(text);
  restoring = false;
  for (const leaving of ["beforeunload", "pagehide", "blur"]) window.addEventListener(leaving, saveDrafts);
  subscribe((event) => event.type === "session_removed" && event.moved_to && followMove(event.session, event.moved_to));
}

/** Renaming a workspace's folder changes its sessions' ids. The draft and the chosen session follow. */
function followMove(from: string, to: string): void {
  draftOf(to).set(draftOf(from).get());
  draftOf(from).set("");
  if (preferences.get().session === from) prefer({ session: to });
}

/** Puts a message back in the composer, ahead of whatever has been typed since. */
export function returnToDraft(session: string, text: string, images: string[] = []): void {
  addAttached(session, images);
  const { words, paths } = splitFiles(text);
  filesOf(session).update((all) => [...paths, ...all]);
  draftOf(session).update((draft) => joined(words, draft));
}

/** The composer empties at once. If the engine refuses the words, they come back to it. */
export async function sendDraft(session: string, delivery: Input["delivery"]): Promise<void> {
  const draft = draftOf(session).get();
  const text = withFiles(draft.trim() && draft, filesOf(session).get());
  const message = { key: crypto.randomUUID(), text, images: attachedTo(session).get() };
  outboxOf(session).update((all) => [...all, message]);
  toast.set(undefined);
  draftOf(session).set("");
  attachedTo(session).set([]);
  filesOf(session).set([]);
  const accepted = await attempt(api["turn/send"]({ session, delivery, ...message }));
  if (!accepted) returnToDraft(session, message.text, message.images);
  outboxOf(session).update((all) => all.filter((each) => each !== message));
  saveDrafts();
}
