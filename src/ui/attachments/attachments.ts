import type { ClipboardEvent } from "react";
import { Failure, IMAGE_LIMITS, MAX_ATTACHED_BYTES } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt, toast } from "../app/toasts.ts";
import { createStore, perKey, type Store } from "../store.ts";
import { text } from "./strings.ts";

/** As base64, this fits in one frame of the socket. */
const PIECE_BYTES = 4 * 2 ** 20;
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const SCALED_SIDE = 2000;
const TALLEST_SHAPE = 3;

/** The names of the images that go with the next message. */
export const attachedTo = perKey(() => createStore<string[]>([]));

/** The paths of the other files that go with it. */
export const filesOf = perKey(() => createStore<string[]>([]));

/** How many batches of files are still on their way to the engine. A message must not leave without them. */
export const attachingTo = perKey(() => createStore(0));

export function addAttached(session: string, names: string[]): void {
  attachedTo(session).update((all) => [...new Set([...all, ...names])]);
}

/** Takes an image or a file off the next message. A refusal of that message no longer holds. */
export function detach(attached: Store<string[]>, name: string): void {
  attached.update((all) => all.filter((other) => other !== name));
  toast.set(undefined);
}

export async function attachFiles(session: string, files: File[]): Promise<void> {
  // Why an earlier file was refused would read as being about these.
  toast.set(undefined);
  attachingTo(session).update((count) => count + 1);
  for (const file of files) await attempt(attach(session, file));
  attachingTo(session).update((count) => count - 1);
}

/** An image that a model can take goes in the message. Any other file is kept for the model to read. */
async function attach(session: string, file: File): Promise<void> {
  if (IMAGE_TYPES.includes(file.type) && attachedTo(session).get().length < IMAGE_LIMITS.perMessage) {
    const image = file.size <= IMAGE_LIMITS.bytes ? file : await scaledDown(file);
    if (image)
      return addAttached(session, [await api["image/attach"]({ session, data: await base64Of(image, file.name) })]);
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

/** Gives nothing for a damaged image, or for a whole page that could no longer be read: as a file it is shown in parts. */
async function scaledDown(file: File): Promise<Blob | undefined> {
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap || bitmap.height > bitmap.width * TALLEST_SHAPE) return undefined;
  const scale = Math.min(1, SCALED_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const canvas = new OffscreenCanvas(Math.min(width, SCALED_SIDE), Math.min(height, SCALED_SIDE));
  const context = canvas.getContext("2d");
  if (!context) return undefined;
  // In a JPEG, what was transparent would be black.
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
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
