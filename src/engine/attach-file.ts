import { mkdir, open } from "node:fs/promises";
import { extname, join } from "node:path";

const MAX_STEM_CHARACTERS = 60;
const MAX_EXTENSION_CHARACTERS = 12;

type Piece = { id: string; name: string; offset: number; data: string };

/** Writes one piece of a file into `attachments`, and gives the file's path. Sending a piece again is harmless. */
export async function saveFilePiece(attachments: string, { id, name, offset, data }: Piece): Promise<string> {
  const folder = join(attachments, id);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, portableName(name));
  const file = await open(path, offset === 0 ? "w" : "r+", 0o600);
  try {
    await file.writev([Buffer.from(data, "base64")], offset);
  } finally {
    await file.close();
  }
  return path;
}

/** A name that every system takes for one ordinary file. */
function portableName(given: string): string {
  const name = given.replace(/[\p{Cc}<>:"/\\|?*]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/giu, "_");
  const extension = extname(name).length <= MAX_EXTENSION_CHARACTERS ? extname(name) : "";
  return [...name.slice(0, name.length - extension.length)].slice(0, MAX_STEM_CHARACTERS).join("") + extension;
}
