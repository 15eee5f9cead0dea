import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import type { Need } from "../../protocol/methods/turns.ts";
import { keepLoaded } from "../query/cache.ts";
import { createStore } from "../store.ts";

// Copies of two lists in the query cache, for the screens that do not yet use `query/hooks.ts`.
export const sessions = createStore<SessionSummary[]>([]);
export const needs = createStore<Need[]>([]);

export function followDirectory(): Promise<unknown> {
  return Promise.all([keepLoaded("session/list", {}, sessions.set), keepLoaded("need/list", {}, needs.set)]);
}
