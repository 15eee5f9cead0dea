import { ourNameFor, SEARCH_NAMES, targetOf } from "../../protocol/index.ts";
import { formatCount } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";
import type { CallStep } from "./rows.ts";

const text = defineStrings({
  added: { en: (count: string) => `${count} added`, zh: (count: string) => `新增 ${count} 项` },
  in_progress: { en: (ids: string) => `${ids} started`, zh: (ids: string) => `开始 ${ids}` },
  done: { en: (ids: string) => `${ids} done`, zh: (ids: string) => `完成 ${ids}` },
  deleted: { en: (ids: string) => `${ids} deleted`, zh: (ids: string) => `删除 ${ids}` },
  changed: { en: (ids: string) => `${ids} changed`, zh: (ids: string) => `修改 ${ids}` },
  via: { en: (service: string) => `via ${service}`, zh: (service: string) => `经 ${service}` },
  stop: { en: "Stop", zh: "停止" },
  everywhere: { en: "For every workspace", zh: "适用于所有工作区" },
});

/** What a row says after its verb. `prose` is set in the text font, and `note` comes last. */
type CallSummary = { target: string; prose?: boolean; note?: string };

/** The first line of a web search's result, or of its failure, names the search service. */
const OPENING_CHARS = 48;

/** The arguments are the model's, so any of them can be missing or of another type. */
export function summaryOf({ call, result }: CallStep): CallSummary {
  const args: Record<string, unknown> = JSON.parse(call.arguments);
  const target = targetOf(call);
  switch (ourNameFor(call.name)) {
    case "web_search": {
      const opening = result?.content.slice(0, OPENING_CHARS);
      const service = Object.values(SEARCH_NAMES).find((name) => opening?.includes(name));
      return { target, prose: true, note: service && text.via(service) };
    }
    case "web_fetch":
      return { target: target.replace(/^https:\/\//, "") };
    case "read_file":
      // An attached file is known by its name.
      return { target: target.replace(/^.+[\\/]attachments[\\/][\w-]+[\\/][0-9a-f]{32}[\\/]/, "") };
    case "tasks":
      return { target: describeTaskEdit(args), prose: true };
    case "skill":
      return { target: typeof args.file === "string" ? `${target} · ${args.file}` : target };
    case "remember":
      return {
        target: String(args.text ?? ""),
        prose: true,
        note: args.scope === "user" ? text.everywhere : undefined,
      };
    case "shell_job":
      return { target, note: args.stop ? text.stop : undefined };
    case "ask_user":
    case "subagent":
      return { target, prose: true };
    default:
      return { target };
  }
}

function describeTaskEdit({ add, update }: Record<string, unknown>): string {
  const ids = new Map<"in_progress" | "done" | "deleted" | "changed", string[]>();
  for (const one of Array.isArray(update) ? update : []) {
    const kind = (["in_progress", "done", "deleted"] as const).find((status) => status === one?.status) ?? "changed";
    ids.set(kind, [...(ids.get(kind) ?? []), `#${one?.id}`]);
  }
  const added = Array.isArray(add) && add.length > 0 ? [text.added(formatCount(add.length))] : [];
  return [...added, ...[...ids].map(([kind, each]) => text[kind](each.join(" ")))].join(" · ");
}
