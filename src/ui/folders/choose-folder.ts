import type { Workspace } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { createStore } from "../store.ts";

/** If `take` refuses the path, the picker says why and stays open. */
export type FolderRequest = { take(path: string): Promise<unknown>; cancel(): void };

/** Set while the page's own picker is open. */
export const folderRequest = createStore<FolderRequest | undefined>(undefined);

/** Asks for a folder and hands it to `use`. A browser has no picker that gives a path, so there it is our own. */
export async function chooseFolderFor<T>(use: (path: string) => Promise<T>): Promise<T | undefined> {
  const { desktop } = await api["app/info"]({});
  if (desktop) {
    const path = await attempt(api["workspace/pick"]({}));
    return path ? attempt(use(path)) : undefined;
  }
  const result = await new Promise<T | undefined>((resolve) =>
    folderRequest.set({ take: (path) => use(path).then(resolve), cancel: () => resolve(undefined) }),
  );
  folderRequest.set(undefined);
  return result;
}

/** Asks for a folder and adds it as a workspace. */
export function chooseFolder(): Promise<Workspace | undefined> {
  return chooseFolderFor((path) => api["workspace/add"]({ path }));
}
