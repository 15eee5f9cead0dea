import type { ClipboardEvent } from "react";
import { Failure, IMAGE_LIMITS } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { createStore, perKey } from "../store.ts";
import { text } from "./strings.ts";

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** The names of the images that go with the next message. */
export const attachedTo = perKey(() => createStore<string[]>([]));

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

async function attach(session: string, file: File): Promise<void> {
  const { bytes, perMessage } = IMAGE_LIMITS;
  if (!IMAGE_TYPES.includes(file.type)) throw new Failure("bad_input", text.notImage(file.name));
  if (file.size > bytes) throw new Failure("too_large", text.tooLarge(file.name, bytes / 2 ** 20));
  if (attachedTo(session).get().length >= perMessage) throw new Failure("too_large", text.tooMany(perMessage));
  addAttached(session, [await api["image/attach"]({ session, data: await base64Of(file) })]);
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Office programs copy a picture of the text along with it, and then the text is what is meant. */
export function pasteImages(session: string, event: ClipboardEvent): void {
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
