import type { Workspace } from "../../protocol/methods/workspaces.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { createStore } from "../store.ts";

/** Set while the page's own picker is open. It takes the folder, or nothing if the person cancels. */
export const folderRequest = createStore<((workspace?: Workspace) => void) | undefined>(undefined);

/** Asks for a folder and adds it as a workspace. A browser has no picker that gives a path, so there it is our own. */
export async function chooseFolder(): Promise<Workspace | undefined> {
  const { desktop } = await api["app/info"]({});
  if (desktop) {
    const path = await attempt(api["workspace/pick"]({}));
    return path ? attempt(api["workspace/add"]({ path })) : undefined;
  }
  const chosen = await new Promise<Workspace | undefined>((resolve) => folderRequest.set(resolve));
  folderRequest.set(undefined);
  return chosen;
}
