import type { ClientEvent, SessionSummary, SettingsView } from "../../protocol/index.ts";
import { ASKED_CHARS, lineOf } from "../../protocol/index.ts";
import { subscribe } from "../api.ts";
import { toast } from "../app/toasts.ts";
import { createStore } from "../store.ts";
import { invalidate, invalidateAll, keepLoaded, queryClient, update } from "./cache.ts";
import { getList, LISTS } from "./hooks.ts";

export const connected = createStore(true);

type Handlers = { [Type in ClientEvent["type"]]?: (event: Extract<ClientEvent, { type: Type }>) => void };

/** What each event does to the cache. The open conversation is not here: it streams through `session/feed.ts`. */
const HANDLERS: Handlers = {
  connection({ state }) {
    connected.set(state === "restored");
    if (state === "restored") invalidateAll();
  },
  preferences: ({ preferences }) => update("preferences/get", {}, () => preferences),
  settings: ({ settings }) => putSettings(settings),
  workspaces: ({ workspaces }) => update("workspace/list", {}, () => workspaces),
  need: ({ need }) => update("need/list", {}, (all) => [...without(all, need.id), need]),
  need_settled: ({ id }) => update("need/list", {}, (all) => without(all, id)),

  session({ summary }) {
    // Rebinding an agent can give it a new session. The `goal` event cannot be used: this method itself sends one.
    if (!getList("session/list").some(({ id }) => id === summary.id)) invalidate("goal/session");
    putSession(summary);
    // Its work is saved when a turn ends.
    if (summary.lane) filesChanged({ session: summary.id });
    ledgersChanged({ session: summary.id });
  },
  session_removed({ session }) {
    update("session/list", {}, (all) => without(all, session));
    invalidate("goal/session");
  },
  message({ session, message }) {
    if (message.role === "user" && message.author === "person") {
      const asked = { id: message.id, at: message.at, text: message.content.slice(0, ASKED_CHARS) };
      update("history/questions", { session }, (all) => all && appended(all, asked));
    }
    conversationChanged({ session });
    // A running turn's changes grow with its results.
    invalidate("changes/list", { session });
    invalidate("changes/file", { session });
    // A path that an earlier answer named may be there by the time of the next.
    if (message.role === "assistant" && !message.tool_calls?.length) invalidate("files/info", { session });
  },
  thread({ session, thread, message }) {
    update(
      "history/page",
      { session, thread },
      (page) => page && { ...page, messages: appended(page.messages, message) },
    );
    conversationChanged({ session });
  },
  live({ session, change }) {
    if (change.background) invalidate("background/read", { session });
    ledgersChanged({ session });
  },
  trace({ session, trace }) {
    if (["llm_response", "subagent", "done"].includes(trace.event)) invalidate("ledger/chart", { session });
    ledgersChanged({ session });
  },
  explanation({ session }) {
    invalidate("explain/list", { session });
    invalidate("ledger/chart", { session });
    ledgersChanged({ session });
  },
  files_changed: ({ session }) => filesChanged({ session }),
  outdated({ session }) {
    invalidate("history/questions", { session });
    invalidate("ledger/chart", { session });
    conversationChanged({ session });
    filesChanged({ session });
  },

  goal({ goal }) {
    update("goal/list", {}, (all) => [goal, ...without(all, goal.id)].sort((a, b) => b.created_at - a.created_at));
    for (const name of [
      "goal/status",
      "goal/evidence",
      "goal/evidence_detail",
      "goal/timeline",
      "capability/bindings",
      "capability/receipts",
    ] as const)
      invalidate(name, { goal: goal.id });
    invalidate("goal/of_session");
  },
  // Only an attempt's end or a delivery changes the files, and finding them may scan the folder.
  evidence({ evidence: { goal } }) {
    for (const name of ["goal/changes", "goal/file"] as const) invalidate(name, { goal });
  },
  goal_removed: ({ id }) => update("goal/list", {}, (all) => without(all, id)),
  attachment({ view }) {
    update("attach/list", {}, (all) => [...without(all, view.id), view]);
    // Why a host is stale is not broadcast.
    if (view.lifecycle === "stale") invalidate("attach/open", { attachment: view.id });
  },
  attachment_removed: ({ attachment }) => update("attach/list", {}, (all) => without(all, attachment)),
  extensions() {
    invalidate("extension/list");
    invalidate("capability/bindings");
  },
  computer: ({ drafts }) => update("computer/drafts", {}, () => drafts),
  connector: connectorsChanged,
  connector_removed: connectorsChanged,
  lark_app: connectorsChanged,
  lark_paired: connectorsChanged,
};

/** Neither `longhaul undo` nor an editor that mends `config.json` sends an event, so a return to the window counts. */
function onFocus(): void {
  filesChanged({});
  if (queryClient.getQueryState(["settings/get", {}])?.error) invalidate("settings/get");
}

function ledgersChanged({ session }: { session: string }): void {
  invalidate("ledger/meta", { session });
  // Only the page of one line, which gives a ledger's length. Lines that were read never change.
  invalidate("ledger/page", { session, limit: 1 });
}

function conversationChanged({ session }: { session: string }): void {
  invalidate("history/find", { session, view: "conversation" });
  ledgersChanged({ session });
}

function filesChanged(scope: { session?: string }): void {
  for (const name of [
    "changes/list",
    "changes/file",
    "summary/turn",
    "copy/status",
    "copy/diff",
    "files/info",
  ] as const)
    invalidate(name, scope);
}

function connectorsChanged(): void {
  for (const name of ["lark/apps", "connector/list", "connector/detail", "connector/letters"] as const)
    invalidate(name);
}

/** Also for the result of a method, so that the next screen need not wait for the event. */
export function putSession(summary: SessionSummary): void {
  update("session/list", {}, (all) =>
    [...without(all, summary.id), summary].sort((a, b) => b.updated_at - a.updated_at),
  );
}

export function putSettings(settings: SettingsView): void {
  update("settings/get", {}, () => settings);
  invalidate("model/others");
  toast.update((failure) => (failure?.code === "no_model" ? undefined : failure));
}

function without<T extends { id: string }>(items: T[] | undefined, id: string): T[] {
  return items?.filter((item) => item.id !== id) ?? [];
}

/** Adds a ledger's record, unless the list already reaches its line. */
function appended<T extends { id: string }>(records: T[], record: T): T[] {
  return lineOf(record.id) > lineOf(records.at(-1)?.id ?? "m0") ? [...records, record] : records;
}

/** Starts to apply events to the cache, and loads what every screen needs. */
export async function startQueries(): Promise<void> {
  subscribe((event) => (HANDLERS[event.type] as ((event: ClientEvent) => void) | undefined)?.(event));
  window.addEventListener("focus", onFocus);
  await Promise.all([...LISTS, "settings/get" as const].map((name) => keepLoaded(name, {})));
}
