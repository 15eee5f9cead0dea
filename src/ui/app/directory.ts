import type { ClientEvent } from "../../protocol/engine-events.ts";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import type { SettingsView } from "../../protocol/methods/settings.ts";
import type { Need } from "../../protocol/methods/turns.ts";
import type { Workspace } from "../../protocol/methods/workspaces.ts";
import { api } from "../api.ts";
import { createStore, type Store } from "../store.ts";
import { follow } from "./follow.ts";
import { attempt } from "./toasts.ts";

// The engine's lists, kept current for every screen.
export const workspaces = createStore<Workspace[]>([]);
/** Most recently used first. */
export const sessions = createStore<SessionSummary[]>([]);
/** Oldest first. */
export const needs = createStore<Need[]>([]);
/** Undefined while `config.json` cannot be read; `settingsFailure` then says why. */
export const settings = createStore<SettingsView | undefined>(undefined);
export const settingsFailure = createStore<FailureReport | undefined>(undefined);
export const connected = createStore(true);

export function putSession(summary: SessionSummary): void {
  sessions.update((all) => [...without(all, summary.id), summary].sort((a, b) => b.updated_at - a.updated_at));
}

function without<T extends { id: string }>(items: T[], id: string): T[] {
  return items.filter((item) => item.id !== id);
}

function apply(event: ClientEvent): void {
  switch (event.type) {
    case "session":
      putSession(event.summary);
      break;
    case "session_removed":
      sessions.update((all) => without(all, event.session));
      break;
    case "workspaces":
      workspaces.set(event.workspaces);
      break;
    case "need":
      needs.update((all) => [...without(all, event.need.id), event.need]);
      break;
    case "need_settled":
      needs.update((all) => without(all, event.id));
      break;
    case "settings":
      settings.set(event.settings);
      settingsFailure.set(undefined);
      break;
    case "connection":
      connected.set(event.state === "restored");
      break;
  }
}

async function fill<T>(store: Store<T>, loading: Promise<T>): Promise<void> {
  await attempt(loading.then(store.set));
}

export async function loadSettings(): Promise<void> {
  try {
    settings.set(await api["settings/get"]({}));
    settingsFailure.set(undefined);
  } catch (error) {
    settingsFailure.set(reportOf(error));
  }
}

function load(): Promise<unknown> {
  return Promise.all([
    fill(workspaces, api["workspace/list"]({})),
    fill(sessions, api["session/list"]({})),
    fill(needs, api["need/list"]({})),
    loadSettings(),
  ]);
}

export function followDirectory(): Promise<void> {
  // The person may be back from mending `config.json`.
  window.addEventListener("focus", () => settingsFailure.get() && loadSettings());
  return follow(load, apply);
}
