import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { FolderListing } from "../protocol/index.ts";
import { Failure, t } from "../protocol/index.ts";
import { createFileSearch } from "./file-search.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";
import { typedFolder } from "./workspaces.ts";

type Parts = Pick<Sessions, "workspaces" | "catalog" | "turns" | "writers" | "hosts">;

const DRIVES = [..."CDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `${letter}:\\`);

export function workspaceHandlers({ workspaces, catalog, turns, writers, hosts }: Parts): Handlers<"workspace/"> {
  const searchFiles = createFileSearch();
  return {
    "workspace/list": workspaces.list,
    async "workspace/add"({ path }) {
      const workspace = workspaces.add(path);
      await catalog.refresh();
      return workspace;
    },
    async "workspace/remove"({ path }) {
      const sessions = catalog.list().filter(({ workspace }) => workspace === path);
      if (sessions.some(({ id, background }) => turns.activityOf(id) || background > 0)) {
        throw new Failure("session_busy", t("workspace.at_work", { path }));
      }
      if (sessions.some(({ id }) => hosts.open.has(id)))
        throw new Failure("session_busy", t("attached.in_workspace", { path }));
      await Promise.all(sessions.map(({ id }) => writers.close(id)));
      workspaces.remove(path);
      await catalog.refresh();
    },
    "workspace/pick"(_, client) {
      if (!client.pickFolder) throw new Failure("unavailable", t("workspace.no_picker"));
      return client.pickFolder();
    },
    "workspace/browse": ({ path = homedir() }) => browse(typedFolder(path)),
    "workspace/listFiles": ({ workspace, query, limit }) => searchFiles(workspaces.get(workspace).path, query, limit),
  };
}

async function browse(path: string): Promise<FolderListing> {
  const names = (await readdir(path)).filter((name) => !name.startsWith("."));
  names.sort(new Intl.Collator(undefined, { numeric: true }).compare);
  const inside = await Promise.all(names.map((name) => isFolder(join(path, name))));
  const tops = process.platform === "win32" ? DRIVES : ["/"];
  const mounted = await Promise.all(tops.map(isFolder));
  return {
    path,
    parent: dirname(path) === path ? undefined : dirname(path),
    folders: names.filter((_, index) => inside[index]).map((name) => ({ name, path: join(path, name) })),
    roots: [homedir(), ...tops.filter((_, index) => mounted[index])],
  };
}

function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
}
