import { QueryObserver } from "@tanstack/react-query";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import type { SettingsView } from "../../protocol/methods/settings.ts";
import type { Need } from "../../protocol/methods/turns.ts";
import type { Workspace } from "../../protocol/methods/workspaces.ts";
import { invalidate, keepLoaded, queryClient, queryFor } from "../query/cache.ts";
import { createStore } from "../store.ts";

export { connected, putSession } from "../query/events.ts";

// Copies of the query cache, for the screens that do not yet use `query/hooks.ts`.
export const workspaces = createStore<Workspace[]>([]);
export const sessions = createStore<SessionSummary[]>([]);
export const needs = createStore<Need[]>([]);
export const settings = createStore<SettingsView | undefined>(undefined);
export const settingsFailure = createStore<FailureReport | undefined>(undefined);

export function loadSettings(): void {
  invalidate("settings/get");
}

export function followDirectory(): Promise<unknown> {
  new QueryObserver(queryClient, queryFor("settings/get", {})).subscribe(({ data, error, isPending }) => {
    settings.set(data);
    if (!isPending) settingsFailure.set(error ? reportOf(error) : undefined);
  });
  return Promise.all([
    keepLoaded("workspace/list", {}, workspaces.set),
    keepLoaded("session/list", {}, sessions.set),
    keepLoaded("need/list", {}, needs.set),
  ]);
}
