// What an agent says of one of its own tool calls, and what that means to our policy.
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import type { ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { asks, pathEffects, READ, type Temporary } from "../../../policy/index.ts";
import type { Access, Effect, Preview } from "../../../protocol/index.ts";
import { type Fields, fieldsOf, isInside, resolvePath, textOf } from "../../../system/index.ts";
import { compare, shownPath } from "../../../workspace/index.ts";
import { shellKind } from "../../shell/programs.ts";
import { sandboxAvailable } from "../../shell/shell.ts";
import { shellEffects } from "../../tools/shell.ts";
import type { Tool, ToolContext } from "../../tools/tool.ts";

/** All that has been said of a call so far. `label` is its first name, before a title came to describe its work. */
export type AgentCall = {
  label: string;
  title: string;
  kind: ToolKind;
  input: Fields;
  paths: string[];
  diffs: { path: string; oldText?: string | null; newText: string }[];
  output: string;
};

const ACCESS: Partial<Record<ToolKind, Access>> = {
  read: "read",
  search: "read",
  edit: "write",
  delete: "write",
  move: "write",
};

const PATH_FIELDS = ["path", "file_path", "filePath", "filepath", "absolute_path"];
const FOLDER_FIELDS = ["workdir", "directory", "dir_path", "cwd"];

/** An update holds only what changed, and a request for permission often less than is already known. */
export function merged(known: AgentCall | undefined, update: ToolCallUpdate): AgentCall {
  const content = update.content ?? [];
  const diffs = content.filter((part) => part.type === "diff");
  const input = { ...known?.input, ...fieldsOf(update.rawInput) };
  const paths = [
    ...(known?.paths ?? []),
    ...[...(update.locations ?? []), ...diffs].map(({ path }) => path),
    ...PATH_FIELDS.map((field) => textOf(input[field])),
  ];
  const texts = content.flatMap((part) =>
    part.type === "content" && part.content.type === "text" ? part.content.text : [],
  );
  return {
    label: known?.label || update.name || textOf(update._meta?.toolName) || update.title || "",
    title: update.title ?? known?.title ?? "",
    kind: (update.kind === "other" ? undefined : update.kind) ?? known?.kind ?? "other",
    input,
    paths: [...new Set(paths.filter(Boolean))],
    diffs: diffs.length > 0 ? diffs : (known?.diffs ?? []),
    output: texts.join("\n") || textOf(update.rawOutput) || (known?.output ?? ""),
  };
}

/** The shell line of a call that runs one. Some agents give its words, and some only a title. */
export function commandOf({ kind, input: { command }, title }: AgentCall): string | undefined {
  if (Array.isArray(command)) return command.map((word) => quoted(String(word))).join(" ");
  return ACCESS[kind] ? undefined : textOf(command) || (kind === "execute" ? title : undefined);
}

export function quoted(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The call as a tool of ours, for the gate to judge. The agent runs it. */
export function asTool(name: string, call: AgentCall): Tool {
  return {
    name,
    description: "",
    input: z.unknown(),
    effect: (_, context) => effectsOf(call, context),
    changes: (_, { workdir }) =>
      ACCESS[call.kind] === "write" ? call.paths.map((path) => resolvePath(workdir, path)) : [],
    preview: (_, context) => previewOf(call, context),
    run: () => ({ text: "" }),
  };
}

async function effectsOf(call: AgentCall, context: ToolContext): Promise<Effect[]> {
  const command = commandOf(call);
  if (command !== undefined) {
    const folder = folderOf(call, context);
    const line = folder === context.workdir ? command : `cd ${quoted(folder)} && ${command}`;
    return shellEffects({ command: line }, shellKind(context.config), context);
  }
  if (call.kind === "think") return [READ];
  const access = ACCESS[call.kind];
  const named = call.paths.flatMap((path) => pathEffects(path, access ?? "mention", context));
  return access && named.length > 0 ? named : [asks("not_understood", call.title || call.label), ...named];
}

function folderOf({ input }: AgentCall, { workdir }: ToolContext): string {
  return resolvePath(workdir, FOLDER_FIELDS.map((field) => textOf(input[field])).find(Boolean) ?? ".");
}

async function previewOf(call: AgentCall, context: ToolContext): Promise<Preview> {
  const { workdir, config } = context;
  const command = commandOf(call);
  if (command !== undefined) {
    const folder = folderOf(call, context);
    return { kind: "command", command, shell: shellKind(config), folder, sandboxed: await sandboxAvailable() };
  }
  const [change, ...others] = call.diffs;
  if (!change || others.length > 0)
    return { kind: "text", text: [call.title, ...call.paths, JSON.stringify(call.input, null, 2)].join("\n") };
  const path = shownPath(workdir, resolvePath(workdir, change.path));
  return { kind: "diff", path, diff: (await compare(path, change.oldText || undefined, change.newText)).diff };
}

/** An agent sees the real temporary folders. An entry there is its own if it was not there when first named. */
export function agentsTemporary(temporary: Temporary): Temporary {
  const roots = [tmpdir(), ...(process.platform === "win32" ? [] : ["/tmp"])].map((root) => resolvePath(root, root));
  const own = new Set<string>();
  return {
    ...temporary,
    async owns(path) {
      const root = roots.find((root) => path !== root && isInside(root, path));
      if (!root) return false;
      const entry = join(root, relative(root, path).split(sep)[0] ?? "");
      if (!existsSync(entry)) own.add(entry);
      return own.has(entry);
    },
  };
}
