import type { McpEntry } from "../../../protocol/index.ts";

/** A server as it is typed. `target` is its command or address, and `values` its variables or headers. */
export type Draft = {
  name: string;
  kind: "program" | "remote";
  target: string;
  args: string;
  values: string;
  readOnly: string;
};

const VALUE_LINE = /^([\w-]+)\s*=\s*(.*)$/;

export function draftOf(name: string, { command, url, args, env, headers, readOnlyTools }: McpEntry): Draft {
  const values = Object.entries((url ? headers : env) ?? {});
  return {
    name,
    kind: url ? "remote" : "program",
    target: String(url ?? command ?? ""),
    args: Array.isArray(args) ? args.join("\n") : "",
    values: values.map(([key, value]) => `${key}=${value}`).join("\n"),
    readOnly: Array.isArray(readOnlyTools) ? readOnlyTools.join(", ") : "",
  };
}

export function hasValidValues({ values }: Draft): boolean {
  return partsOf(values).every((line) => VALUE_LINE.test(line));
}

/** What the form does not show, such as `cwd`, stays as it was. */
export function entryOf(draft: Draft, before: McpEntry): McpEntry {
  const { command, args, env, url, headers, ...kept } = before;
  const values = Object.fromEntries(partsOf(draft.values).map((line) => VALUE_LINE.exec(line)?.slice(1) ?? []));
  const common = { ...kept, readOnlyTools: partsOf(draft.readOnly, /[,，、]/) };
  const target = draft.target.trim();
  if (draft.kind === "remote") return { url: target, headers: values, ...common };
  return { command: target, args: partsOf(draft.args), env: values, ...common };
}

function partsOf(typed: string, separator = /\n/): string[] {
  return typed
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}
