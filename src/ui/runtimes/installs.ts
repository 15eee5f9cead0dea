import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import type { ManagedKind } from "../../protocol/runtimes.ts";
import { api, subscribe } from "../api.ts";
import { invalidate } from "../query/cache.ts";
import { createStore, perKey } from "../store.ts";

/** An installation outlasts the dialog that began it. `done` is a fraction, and absent unless one is under way. */
export const installOf = perKey(() => createStore<{ done?: number; failure?: FailureReport }>({}));

export async function install(runtime: ManagedKind): Promise<void> {
  const state = installOf(runtime);
  state.set({ done: 0 });
  const unsubscribe = subscribe((event) => {
    if (event.type === "install_progress" && event.runtime === runtime)
      state.set({ done: event.fetched / event.total });
  });
  const failure = await api["runtime/install"]({ runtime }).then(() => undefined, reportOf);
  unsubscribe();
  state.set({ failure });
  invalidate("runtime/list");
}
