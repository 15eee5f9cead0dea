import type { Config } from "../../protocol/index.ts";
import { fieldsOf, knownKeys } from "../../system/index.ts";
import { credentialFiles, type SecretFiles, watchSecretFiles } from "./files.ts";
import { secretsOfFile } from "./formats.ts";
import { KnownSecrets } from "./known.ts";
import { findShapes } from "./shapes.ts";
import { type Secret, type Span, secretsOfVariables } from "./values.ts";

export type Secrets = {
  /** Replaces each secret by a mask that names it. */
  mask(text: string): string;
  /** Whether the text holds a mask that may stand for a secret, so that writing it would destroy the real value. */
  holdsMask(text: string): boolean;
  /** Notes that a file really contains this text, so that anything in it that looks like a mask may be written back. */
  noteFileText(text: string): void;
  /** Whether it holds a value that is known to be secret. */
  holdsSecret(text: string): boolean;
  /** Says that files may have changed. They are looked at on the next use. */
  refresh(): void;
  /** Learns the secrets in these files, which a call is about to read. */
  learnFiles(realPaths: string[]): void;
  /** The same for some lines of a secret file that the disk may not have: an old version, or an unsaved one. */
  learnText(path: string, text: string): void;
};

/** Longhaul's own places for secrets: its home folder, the MCP servers in its configuration, and the model's key. */
type Sources = { home?: string; config?: Config; apiKey?: string };

/** What is known of a workspace outlasts a turn, as a background command's output does. */
type WorkspaceSecrets = {
  known: KnownSecrets;
  files: SecretFiles;
  sources: Sources;
  /** The masks that have been put in place of a secret, and those that a file spells out. */
  issued: Set<string>;
  quoted: Set<string>;
  stale?: "all" | "workspace";
};

const MASK = /\[masked secret: [^\]\s]+\]/g;
/** The generic example of a mask, which documentation may quote. */
const ANY_MASK = "[masked secret: NAME]";
/** UTF-16, as a command prints it. */
const WIDE_TEXT = /(?:[^\0]\0){8}/;

const memories = new Map<string, WorkspaceSecrets>();

/** Nothing is read until the first use. Sources that were given before for this workspace still count. */
export function createSecrets(workdir: string, sources: Sources = {}): Secrets {
  const memory = memoryOf(workdir);
  const { known, files, issued, quoted } = memory;
  memory.stale = "all";
  memory.sources = { ...memory.sources, ...sources };

  return {
    mask: (text) => maskWith([upToDate(memory)], text, issued),
    holdsMask: (text) => masksIn(text).some((mask) => issued.has(mask) || !quoted.has(mask)),
    noteFileText(text) {
      for (const mask of masksIn(text)) quoted.add(mask);
    },
    holdsSecret: (text) => upToDate(memory).find(text).length > 0,
    refresh() {
      memory.stale ??= "workspace";
    },
    learnFiles: (realPaths) => known.add(files.at(realPaths)),
    learnText: (path, text) => known.add(secretsOfFile(path, text)),
  };
}

/** For text that belongs to no one workspace. It masks what is known of any. */
export function maskAnywhere(text: string): string {
  const ours = new KnownSecrets();
  ours.add(ofProcess());
  return maskWith([ours, ...[...memories.values()].map(upToDate)], text);
}

/** Masks what one program was given, such as an MCP server's variables or headers. */
export function maskerFor(variables: Record<string, string>): (text: string) => string {
  const known = new KnownSecrets();
  known.add(secretsOfVariables(variables));
  return (text) => maskWith([known], text);
}

/** A copy of JSON data, with each string in it masked. */
export function maskStrings<Data>(data: Data, mask: (text: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === "string" ? mask(value) : value));
}

/** Whether this text, as all or some of the lines of a secret file, holds a secret. When in doubt, it does. */
export function holdsSecrets(path: string, text: string): boolean {
  return secretsOfFile(path, text).length > 0 || findShapes(text).length > 0;
}

function memoryOf(workdir: string): WorkspaceSecrets {
  const memory = memories.get(workdir) ?? {
    known: new KnownSecrets(),
    files: watchSecretFiles(workdir),
    sources: {},
    issued: new Set(),
    quoted: new Set([ANY_MASK]),
  };
  memories.set(workdir, memory);
  return memory;
}

function upToDate(memory: WorkspaceSecrets): KnownSecrets {
  const { known, files, sources, stale } = memory;
  if (stale === "all")
    known.add([...ofProcess(sources.apiKey), ...ofServers(sources.config), ...files.at(credentialFiles(sources.home))]);
  if (stale) known.add(files.inWorkspace());
  memory.stale = undefined;
  return known;
}

function ofProcess(apiKey = ""): Secret[] {
  const ours = [...knownKeys(), apiKey].map((value) => ({ name: "API_KEY", value }));
  return [...ours, ...secretsOfVariables(process.env)];
}

function ofServers(config?: Config): Secret[] {
  const servers = [config?.mcpServers, config?.acpAgents]
    .flatMap((entries) => Object.values(entries ?? {}))
    .map(fieldsOf);
  return servers.flatMap((server) => secretsOfFile("mcp.json", JSON.stringify(server, null, 1)));
}

function masksIn(text: string): string[] {
  return text.match(MASK) ?? [];
}

function maskWith(known: KnownSecrets[], whole: string, issued?: Set<string>): string {
  const text = whole.includes("\0") && WIDE_TEXT.test(whole) ? whole.replaceAll("\0", "") : whole;
  // The sort is stable, so of two that begin together the known one gives the name.
  const spans: Span[] = [...known.flatMap((each) => each.find(text)), ...findShapes(text)];
  if (spans.length === 0) return whole;
  let masked = "";
  let at = 0;
  for (const { start, end, name } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= at) {
      const mask = `[masked secret: ${name.replace(/[\]\s]/g, "_")}]`;
      issued?.add(mask);
      masked += text.slice(at, start) + mask;
    }
    at = Math.max(at, end);
  }
  return masked + text.slice(at);
}
