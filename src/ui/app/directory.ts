import type { ClientEvent } from "../../protocol/engine-events.ts";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import type { SettingsView } from "../../protocol/methods/settings.ts";
import type { Need } from "../../protocol/methods/turns.ts";
import type { Workspace } from "../../protocol/methods/workspaces.ts";
import { api, subscribe } from "../api.ts";
import { createStore, type Store } from "../store.ts";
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

/** Events that came while the lists were loading. Each sets a state, so applying it twice is harmless. */
let heardWhileLoading: ClientEvent[] | undefined;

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

async function load(): Promise<void> {
  const heard: ClientEvent[] = [];
  heardWhileLoading = heard;
  await Promise.all([
    fill(workspaces, api["workspace/list"]({})),
    fill(sessions, api["session/list"]({})),
    fill(needs, api["need/list"]({})),
    loadSettings(),
  ]);
  heardWhileLoading = undefined;
  heard.forEach(apply);
}

export function followDirectory(): Promise<void> {
  subscribe((event) => {
    heardWhileLoading?.push(event);
    apply(event);
    if (event.type !== "connection") return;
    connected.set(event.state === "restored");
    if (event.state === "restored") void load();
  });
  // The person may be back from mending `config.json`.
  window.addEventListener("focus", () => settingsFailure.get() && loadSettings());
  return load();
}
