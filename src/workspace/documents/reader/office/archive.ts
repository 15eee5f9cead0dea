import { posix } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import yauzl, { type Entry, type Options, type ZipFile } from "yauzl";
import { Failure } from "../../../../protocol/index.ts";
import { children, parseXml, type Xml } from "./xml.ts";

const MAX_UNPACKED_MEGABYTES = 200;

/** One XML file of an Office document, with the files and addresses that it refers to. */
export type Part = {
  path: string;
  bytes(): Promise<Buffer>;
  read(): Promise<Xml>;
  stream(...names: string[]): AsyncGenerator<Xml>;
  links(): Promise<Link[]>;
};

/** `type` is the last word of the relationship's type, such as `styles`. `part` is absent if it leads outside. */
export type Link = { id: string; type: string; target: string; part?: Part };

type Archive = { zip: ZipFile; entries: Map<string, Entry> };

/** The document's main part, which is at `usualPath` unless the archive says otherwise. */
export async function mainPart(bytes: Buffer, usualPath: string): Promise<Part> {
  const archive = await openArchive(bytes);
  const main = (await linksOf(archive, "")).find(({ type }) => type === "officeDocument")?.part;
  const part = main ?? partAt(archive, usualPath);
  if (part && posix.dirname(part.path) === posix.dirname(usualPath)) return part;
  throw new Error(`it has no ${usualPath}`);
}

export function partsOfType(links: Link[], type: string): Part[] {
  return links.flatMap((link) => (link.type === type && link.part) || []);
}

export async function readLinked(links: Link[], type: string): Promise<Xml | undefined> {
  return partsOfType(links, type)[0]?.read();
}

/** Goes by the sizes that the archive declares, to which each entry is held as it unpacks. */
async function openArchive(bytes: Buffer): Promise<Archive> {
  const zip = await promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer)(bytes, {});
  const entries = new Map<string, Entry>();
  await new Promise((resolve, reject) => {
    zip.on("entry", (entry: Entry) => entries.set(entry.fileName.toLowerCase(), entry));
    zip.on("end", resolve).on("error", reject);
  });
  const unpacked = [...entries.values()].reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  if (unpacked <= MAX_UNPACKED_MEGABYTES * 2 ** 20) return { zip, entries };
  throw new Failure("too_large", `unpacks to over ${MAX_UNPACKED_MEGABYTES} MB, which is the limit.`);
}

function partAt(archive: Archive, path: string): Part | undefined {
  const entry = archive.entries.get(path.toLowerCase());
  if (!entry) return undefined;
  return {
    path,
    bytes: async () => buffer(await open(archive.zip, entry)),
    async read() {
      const roots: Xml[] = [];
      for await (const root of parseXml(unpack(archive.zip, entry))) roots.push(root);
      if (!roots[0]) throw new Error(`${path} is not XML`);
      return roots[0];
    },
    stream: (...names) => parseXml(unpack(archive.zip, entry), names),
    links: () => linksOf(archive, path),
  };
}

function open(zip: ZipFile, entry: Entry): Promise<Readable> {
  return promisify<Entry, Readable>(zip.openReadStream.bind(zip))(entry);
}

async function* unpack(zip: ZipFile, entry: Entry): AsyncGenerator<string> {
  const stream = await open(zip, entry);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of stream) {
    decoder ??= new TextDecoder(chunk[0] === 0xff ? "utf-16le" : chunk[0] === 0xfe ? "utf-16be" : "utf-8");
    yield decoder.decode(chunk, { stream: true });
  }
}

async function linksOf(archive: Archive, path: string): Promise<Link[]> {
  const folder = posix.dirname(path);
  const list = await partAt(archive, posix.join(folder, "_rels", `${posix.basename(path)}.rels`))?.read();
  return children(list, "Relationship").map(({ attrs: { Id = "", Type = "", Target = "", TargetMode } }) => ({
    id: Id,
    type: posix.basename(Type),
    target: Target,
    part: TargetMode === "External" ? undefined : partAt(archive, posix.resolve("/", folder, Target).slice(1)),
  }));
}
