import { fileURLToPath } from "node:url";
import type * as acp from "@agentclientprotocol/sdk";
import { Failure, IMAGE_LIMITS, MAX_MESSAGE_CHARS } from "../protocol/index.ts";
import { attachedText, imagesToSend, tooLong } from "../session/index.ts";
import { resolvePath, type Scope, type Settings } from "../system/index.ts";
import { shownPath } from "../workspace/index.ts";

/** One message from an editor's blocks. A mentioned file is named where it stands, and its text follows the words. */
export async function inputOf(
  blocks: acp.ContentBlock[],
  scope: Scope,
  settings: Settings,
): Promise<{ text: string; images: Buffer[] }> {
  const images: Buffer[] = [];
  const attachments: string[] = [];
  let words = "";

  /** Editors cut a sentence at each mention, and send separate paragraphs as blocks too. */
  function say(text: string, gap: string): void {
    words += /\S$/.test(words) && /^[^\s\p{Po}\p{Pe}]|^[/@#*"']/u.test(text) ? gap + text : text;
  }

  for (const [index, block] of blocks.entries()) {
    if (block.type === "audio")
      throw new Failure("bad_input", "Longhaul cannot listen to audio. Type the words instead.");
    if (block.type === "text") say(block.text, blocks[index - 1]?.type === "text" ? "\n" : " ");
    if (block.type === "image") images.push(Buffer.from(block.data, "base64"));
    if (block.type === "resource_link") say(placeOf(block.uri, scope).name, " ");
    if (block.type !== "resource") continue;
    const { resource } = block;
    const place = placeOf(resource.uri, scope);
    say(place.name, " ");
    if ("text" in resource) attachments.push(attachedText(scope, settings, { ...place, text: resource.text }));
    else if (resource.mimeType?.startsWith("image/")) images.push(Buffer.from(resource.blob, "base64"));
    else if (!place.path)
      throw new Failure("bad_input", `${place.name} is binary. Save it in the folder and name the file.`);
  }

  const text = [words, ...attachments].join("\n\n");
  if (!text.trim() && images.length === 0) throw new Failure("bad_input", "The prompt is empty. Say what to do.");
  if (text.length > MAX_MESSAGE_CHARS) throw tooLong("the editor");
  if (images.length > IMAGE_LIMITS.perMessage)
    throw new Failure("bad_input", `A message can have ${IMAGE_LIMITS.perMessage} images at most.`);
  return { text, images: (await Promise.all(images.map(imagesToSend))).flat() };
}

/** A file is named as the model's tools take it, with the lines that were selected. Anything else keeps its address. */
function placeOf(uri: string, { workspace }: Scope): { name: string; path?: string } {
  try {
    const path = resolvePath(workspace, fileURLToPath(uri));
    return { name: shownPath(workspace, path) + new URL(uri).hash, path };
  } catch {
    return { name: uri };
  }
}
