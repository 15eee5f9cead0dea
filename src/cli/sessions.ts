import { adoptSession, isOwnSession, listSessions, realWorkspace, sessionFolder } from "../agent/ledger/sessions.ts";
import { homeFolder } from "../system/home.ts";
import { EXIT } from "./exit.ts";
import { oneLine } from "./terminal.ts";

type Options = { workspace: string; json?: boolean };

export function list(options: Options): number {
  const workspace = realWorkspace(options.workspace);
  const sessions = listSessions(workspace).map((meta) => ({
    ...meta,
    read_only: !isOwnSession(homeFolder(), meta.id),
  }));
  if (options.json) {
    console.log(JSON.stringify(sessions));
    return EXIT.done;
  }
  // Swedish is the locale that writes dates as 2027-01-02 08:30.
  const time = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short" });
  const rows = sessions.map(
    ({ id, updated_at, title, read_only }) =>
      `${id}  ${time.format(updated_at)}  ${oneLine(title, 60)}${read_only ? "  (read-only)" : ""}`,
  );
  console.log(rows.join("\n") || `No sessions in ${workspace}.`);
  return EXIT.done;
}

export function adopt(options: Options, id: string): number {
  sessionFolder({ workspace: realWorkspace(options.workspace), home: homeFolder() }, id);
  adoptSession(homeFolder(), id);
  console.log(`Adopted. To go on with it: longhaul run --session ${id} "..."`);
  return EXIT.done;
}
