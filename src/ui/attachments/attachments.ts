import type { ClipboardEvent } from "react";
import { Failure, IMAGE_LIMITS, MAX_ATTACHED_BYTES } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { createStore, perKey } from "../store.ts";
import { text } from "./strings.ts";

/** As base64, this fits in one frame of the socket. */
const PIECE_BYTES = 4 * 2 ** 20;
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** The names of the images that go with the next message. */
export const attachedTo = perKey(() => createStore<string[]>([]));

/** The paths of the other files that go with it. */
export const filesOf = perKey(() => createStore<string[]>([]));

/** How many batches of files are still on their way to the engine. A message must not leave without them. */
export const attachingTo = perKey(() => createStore(0));

export function addAttached(session: string, names: string[]): void {
  attachedTo(session).update((all) => [...new Set([...all, ...names])]);
}

export async function attachFiles(session: string, files: File[]): Promise<void> {
  attachingTo(session).update((count) => count + 1);
  for (const file of files) await attempt(attach(session, file));
  attachingTo(session).update((count) => count - 1);
}

/** An image that a model can take goes in the message. Any other file is kept for the model to read. */
async function attach(session: string, file: File): Promise<void> {
  const { bytes, perMessage } = IMAGE_LIMITS;
  if (IMAGE_TYPES.includes(file.type) && file.size <= bytes && attachedTo(session).get().length < perMessage) {
    return addAttached(session, [await api["image/attach"]({ session, data: await base64Of(file, file.name) })]);
  }
  if (file.size > MAX_ATTACHED_BYTES)
    throw new Failure("too_large", text.tooLarge(file.name, MAX_ATTACHED_BYTES / 2 ** 20));
  const id = crypto.randomUUID().replaceAll("-", "");
  let path = "";
  for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
    const data = await base64Of(file.size > PIECE_BYTES ? file.slice(offset, offset + PIECE_BYTES) : file, file.name);
    path = await api["attachment/write"]({ session, id, name: file.name, offset, data });
  }
  filesOf(session).update((all) => [...all, path]);
}

function base64Of(file: Blob, name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Failure("bad_input", text.unreadable(name)));
    reader.readAsDataURL(file);
  });
}

/** Office programs copy a picture of the text along with it, and then the text is what is meant. */
export function pasteFiles(session: string, event: ClipboardEvent): void {
  const { files, types } = event.clipboardData;
  if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
  event.preventDefault();
  void attachFiles(session, [...files]);
}

/** Takes files that are dropped anywhere on the window, until the returned function is called. */
export function acceptDrops(session: string): () => void {
  function take(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void attachFiles(session, [...event.dataTransfer.files]);
  }
  const leaving = new AbortController();
  for (const type of ["dragover", "drop"] as const) window.addEventListener(type, take, { signal: leaving.signal });
  return () => leaving.abort();
}
