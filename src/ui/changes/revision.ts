import { subscribe } from "../api.ts";
import { createStore, perKey } from "../store.ts";

/** Grows when a session's checkpoints may have changed. `longhaul undo` sends no event, so a return counts too. */
export const revisionOf = perKey((session) => {
  const revision = createStore(0);
  const advance = (): void => revision.update((count) => count + 1);
  window.addEventListener("focus", advance);
  subscribe((event) => {
    if (event.type === "connection" && event.state === "restored") advance();
    if ((event.type === "files_changed" || event.type === "outdated") && event.session === session) advance();
  });
  return revision;
});
