import type { ClientEvent, Input } from "../../protocol/index.ts";
import { splitFiles, withFiles } from "../../protocol/index.ts";
import { api, subscribe } from "../api.ts";
import { prefer, preferences } from "../app/preferences.ts";
import { attempt, toast } from "../app/toasts.ts";
import { addAttached, attachedTo, filesOf } from "../attachments/attachments.ts";
import { connected } from "../query/events.ts";
import { getList } from "../query/hooks.ts";
import { createStore, perKey } from "../store.ts";

// What the person has not sent: words, files and images. The engine keeps it, and every tab shows the same.

/** `text` names its files. */
type Unsent = { text: string; images: string[] };

const PAUSE_MS = 300;

/** A saved draft names its images in a last line. */
const IMAGES_LINE = /\n\[Attached images:((?: [0-9a-f]{32}\.[a-z]+)+)\]$/;

export const draftOf = perKey((session) => {
  const words = createStore("");
  for (const store of [words, attachedTo(session), filesOf(session), outboxOf(session)])
    store.subscribe(() => saveSoon(session));
  return words;
});

/** Messages that were sent, until the engine confirms that it has saved them. */
export const outboxOf = perKey(() => createStore<(Unsent & { key: string })[]>([]));

/** The sessions whose draft the engine does not have as it is here, each with a token of its latest change. */
const unsaved = new Map<string, object>();
let timer: ReturnType<typeof setTimeout> | undefined;
let restoring = false;

function saveSoon(session: string): void {
  if (restoring) return;
  unsaved.set(session, {});
  clearTimeout(timer);
  timer = setTimeout(saveDrafts, PAUSE_MS);
}

function saveDrafts(): void {
  clearTimeout(timer);
  for (const [session, change] of unsaved) {
    const text = toSave([...outboxOf(session).get(), inComposer(session)]);
    void attempt(api["draft/set"]({ key: session, text })).then(
      () => unsaved.get(session) === change && unsaved.delete(session),
    );
  }
}

function inComposer(session: string): Unsent {
  const words = draftOf(session).get();
  return { text: withFiles(words.trim() && words, filesOf(session).get()), images: attachedTo(session).get() };
}

function toSave(all: Unsent[]): string {
  const parts = all.map(({ text }) => splitFiles(text));
  const paths = parts.flatMap((part) => part.paths);
  const text = withFiles(joined(...parts.map(({ words }) => words)), paths);
  const images = all.flatMap((each) => each.images);
  return images.length > 0 ? `${text}\n[Attached images: ${images.join(" ")}]` : text;
}

function joined(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

function empty(session: string): void {
  draftOf(session).set("");
  attachedTo(session).set([]);
  filesOf(session).set([]);
}

/** What is being typed or sent here is newer than what the engine has. */
function showSaved(session: string, saved: string): void {
  if (unsaved.has(session) || outboxOf(session).get().length > 0) return;
  restoring = true;
  empty(session);
  returnToDraft(session, saved.replace(IMAGES_LINE, ""), IMAGES_LINE.exec(saved)?.[1]?.trim().split(" "));
  restoring = false;
}

async function loadDrafts(): Promise<void> {
  const drafts = await attempt(api["draft/list"]({}));
  if (!drafts) return;
  const sessions = new Set([...Object.keys(drafts), ...getList("session/list").map(({ id }) => id)]);
  for (const session of sessions) showSaved(session, drafts[session] ?? "");
}

export async function restoreDrafts(): Promise<void> {
  await loadDrafts();
  for (const leaving of ["beforeunload", "pagehide", "blur"]) window.addEventListener(leaving, saveDrafts);
  // With no engine to keep them, the words are in this tab alone.
  window.addEventListener("beforeunload", (event) => !connected.get() && unsaved.size > 0 && event.preventDefault());
  subscribe(onEvent);
}

function onEvent(event: ClientEvent): void {
  if (event.type === "connection" && event.state === "restored") void loadDrafts();
  if (event.type === "draft") showSaved(event.key, event.text);
  if (event.type === "session_removed" && event.moved_to) followMove(event.session, event.moved_to);
}

/** Renaming a workspace's folder changes its sessions' ids. The draft and the chosen session follow. */
function followMove(from: string, to: string): void {
  const { text, images } = inComposer(from);
  empty(from);
  empty(to);
  returnToDraft(to, text, images);
  if (preferences.get().session === from) prefer({ session: to });
}

/** Puts a message back in the composer, ahead of whatever has been typed since. */
export function returnToDraft(session: string, text: string, images: string[] = []): void {
  const { words, paths } = splitFiles(text);
  draftOf(session).update((draft) => joined(words, draft));
  addAttached(session, images);
  filesOf(session).update((all) => [...paths, ...all]);
}

export function sendDraft(session: string, delivery: Input["delivery"]): Promise<void> {
  return handOver(session, (message) => api["turn/send"]({ session, delivery, ...message }));
}

export function answerWithDraft(session: string, need: string): Promise<void> {
  return handOver(session, ({ text }) => api["need/answer"]({ need, text }));
}

/** The composer empties at once. If the engine does not take the words, they come back to it. */
async function handOver(session: string, send: (message: Unsent & { key: string }) => Promise<unknown>): Promise<void> {
  const message = { key: crypto.randomUUID(), ...inComposer(session) };
  outboxOf(session).update((all) => [...all, message]);
  toast.set(undefined);
  empty(session);
  const accepted = await attempt(send(message));
  if (!accepted) returnToDraft(session, message.text, message.images);
  outboxOf(session).update((all) => all.filter((each) => each !== message));
  saveDrafts();
}
