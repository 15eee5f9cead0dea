import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { cp, mkdir, readdir, readFile } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { COMPUTER, causeOf, Failure, reportOf, t } from "../protocol/index.ts";
import { byName, type Connection, openConnection, serverOf } from "../session/index.ts";
import { fieldsOf, readJsonFile } from "../system/index.ts";
import { MEGABYTE } from "../workspace/index.ts";
import { canonicalJson } from "./canonical.ts";
import { MANIFEST, type Manifest, manifestSchema } from "./manifest.ts";
import { type Revision, type ToolSchema, toolSchema } from "./registry.ts";

const MAX_FILES = 20_000;
const MAX_MEGABYTES = 200;
const DIGEST_CHARS = 16;

/** Copies a package to `folder`: a manifest alone, or the whole folder that holds one. */
export async function copyPackage(source: string, folder: string): Promise<void> {
  const isFolder = statSync(source, { throwIfNoEntry: false })?.isDirectory();
  const path = isFolder ? join(source, MANIFEST) : source;
  if (!existsSync(path)) throw new Failure("not_found", t("extension.no_manifest", { path }));
  const { id } = await readJsonFile(path, manifestSchema);
  if (id === COMPUTER) throw new Failure("bad_config", t("extension.reserved_id", { id }));

  const size = { files: 0, bytes: 0 };
  function filter(file: string): boolean {
    size.bytes += statSync(file).size;
    if (++size.files <= MAX_FILES && size.bytes <= MAX_MEGABYTES * MEGABYTE) return basename(file) !== ".git";
    throw new Failure("too_large", t("extension.too_large", { path: source, count: MAX_FILES, size: MAX_MEGABYTES }));
  }
  await mkdir(folder, { recursive: true });
  await cp(source, isFolder ? folder : join(folder, MANIFEST), { recursive: true, dereference: true, filter });
}

/** Starts the package's server once, to learn its tools. */
export async function createRevision(folder: string): Promise<Revision> {
  const manifest = await readJsonFile(join(folder, MANIFEST), manifestSchema);
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const files = paths.map((path) => relative(folder, path)).sort();
  const connection = connect(manifest, folder);
  const tools = await toolsOf(connection, manifest).finally(connection.close);
  refuseMissingTools(manifest, tools);
  return { id: await digestOf(folder, { manifest, tools, files }), manifest, tools, files };
}

/** Gives a connection only to the very server that was installed. Its files are checked before any of them runs. */
export async function openRevision(folder: string, revision: Revision): Promise<Connection> {
  if ((await digestOf(folder, revision)) !== revision.id) throw changed(revision, "files");
  return connect(revision.manifest, folder);
}

export async function refuseChangedTools(connection: Connection, revision: Revision): Promise<void> {
  const tools = await toolsOf(connection, revision.manifest);
  if (canonicalJson(tools) !== canonicalJson(revision.tools)) throw changed(revision, "tools");
}

function changed({ manifest, id }: Revision, what: string): Failure {
  return new Failure("stale_file", t("extension.altered", { what, id: manifest.id, revision: id }));
}

function connect({ server }: Manifest, folder: string): Connection {
  return openConnection(serverOf({ fields: server }), folder);
}

async function toolsOf(connection: Connection, { id }: Manifest): Promise<ToolSchema[]> {
  const tools = await connection.listTools(new AbortController().signal).catch((error: unknown) => {
    throw new Failure(reportOf(error).code, t("extension.server_failed", { id, cause: causeOf(error) }));
  });
  return tools.map((tool) => toolSchema.parse(tool)).sort(byName);
}

async function digestOf(folder: string, { manifest, tools, files }: Omit<Revision, "id">): Promise<string> {
  const digest = createHash("sha256").update(canonicalJson([manifest, tools, files]));
  for (const file of files) {
    const bytes = await readFile(join(folder, file)).catch(() => undefined);
    digest.update(`${bytes?.length}:`).update(bytes ?? "");
  }
  return digest.digest("hex").slice(0, DIGEST_CHARS);
}

function refuseMissingTools({ capabilities }: Manifest, tools: ToolSchema[]): void {
  function argumentsOf(name: string): string[] {
    const tool = tools.find((listed) => listed.name === name);
    if (tool) return Object.keys(fieldsOf(tool.inputSchema.properties));
    const listed = tools.map((other) => other.name).join(", ");
    throw new Failure("bad_config", t("extension.missing_tool", { name, names: listed }));
  }

  for (const { tool, readback } of capabilities.flatMap(({ operations }) => operations)) {
    const known = argumentsOf(tool);
    if (!readback) continue;
    argumentsOf(readback.tool);
    const stray = [readback.contains, ...Object.values(readback.arguments)].find((name) => !known.includes(name));
    if (stray) throw new Failure("bad_config", t("extension.stray_readback", { tool, name: stray }));
  }
}
