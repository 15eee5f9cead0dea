import { basename } from "node:path";
import { describeCost, type SessionMeta } from "../../protocol/index.ts";
import {
  adoptSession,
  type FoundSession,
  findSessions,
  orphanedSessions,
  readMeta,
  realWorkspace,
  relocateSessions,
} from "../../session/index.ts";
import type { Scope } from "../../system/index.ts";
import { homeFolder } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { oneLine, printable } from "../terminal.ts";

type Options = { workspace: string; json?: boolean };

export async function list(options: Options): Promise<number> {
  const scope = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  await relocateSessions(scope);
  const sessions = findSessions(scope);
  if (options.json) {
    const entries = sessions.map(({ meta, folder, readOnly, root }) => ({
      ...meta,
      folder,
      read_only: readOnly,
      earlier_folder: root.earlier,
    }));
    console.log(JSON.stringify(entries));
    return EXIT.done;
  }
  const roots = new Set(sessions.map(({ root }) => root.path));
  const groups = [...roots].map((path) => describeGroup(path, sessions));
  console.log([groups.join("\n\n") || `No sessions in ${scope.workspace}.`, ...describeOrphans(scope)].join("\n\n"));
  return EXIT.done;
}

export async function adopt(options: Options, id: string): Promise<number> {
  await adoptSession({ workspace: realWorkspace(options.workspace), home: homeFolder() }, id);
  console.log(`Adopted. To go on with it: longhaul run --session ${id} "..."`);
  return EXIT.done;
}

function describeGroup(path: string, all: FoundSession[]): string {
  const sessions = all.filter(({ root }) => root.path === path);
  const rows = sessions.map(
    ({ meta, readOnly, root }) =>
      `${rowOf(meta)}${readOnly ? "  (read-only)" : ""}${root.earlier ? "  (of the folder that was here before)" : ""}`,
  );
  return [...rows, printable(`Ledgers: ${path}`)].join("\n");
}

/** A folder of the same name that is gone may well be this one, moved from another disk. */
function describeOrphans(scope: Scope): string[] {
  const orphans = orphanedSessions(scope).filter(({ workspace }) => basename(workspace) === basename(scope.workspace));
  return [...new Set(orphans.map(({ workspace }) => workspace))].map((gone) =>
    [
      printable(`${gone} is gone. To bring one of its sessions here: longhaul sessions adopt ID`),
      ...orphans.filter(({ workspace }) => workspace === gone).map(({ folder }) => rowOf(readMeta(folder))),
    ].join("\n"),
  );
}

// Swedish is the locale that writes dates as 2027-01-02 08:30.
const TIME = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short" });

export function rowOf({ id, updated_at, title, usage: { cost } }: SessionMeta): string {
  return `${id}  ${TIME.format(updated_at)}  ${oneLine(title, 60)}${cost ? `  (${describeCost(cost)})` : ""}`;
}
