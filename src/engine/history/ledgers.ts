import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { LedgerKind, LedgerRecord } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { ledgerPath, readMeta } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import type { Handlers } from "../handlers.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { chartOf } from "./chart.ts";
import { ledgerPage, recordAt } from "./pages.ts";
import { requestBehind } from "./request.ts";

type Located = { ledger: LedgerKind; record: LedgerRecord };

/** A request has the number of its context record. */
const LEDGERS: Record<string, LedgerKind> = {
  m: "messages",
  e: "trace",
  c: "context",
  r: "context",
  i: "inbox",
  k: "tasks",
};

export function ledgerHandlers({ catalog, meter }: Pick<Sessions, "catalog" | "meter">): Handlers<"ledger/"> {
  return {
    "ledger/page": ({ session, thread, ledger, ...paging }) =>
      ledgerPage(catalog.folderOf(session, thread), ledger, paging),
    "ledger/meta"({ session }) {
      const folder = catalog.folderOf(session);
      const root = join(folder, "threads");
      const threads = existsSync(root) ? readdirSync(root, { withFileTypes: true }) : [];
      return {
        meta: readMeta(folder),
        folder,
        threads: threads.filter((one) => one.isDirectory()).map(({ name }) => name),
      };
    },
    async "ledger/record"({ session, thread, id }) {
      const folder = catalog.folderOf(session, thread);
      const located =
        byLine(folder, id) ??
        (await firstWith(folder, "trace", `"turn_id":${JSON.stringify(id)}`)) ??
        (await firstWith(folder, "messages", `"id":${JSON.stringify(id)}`));
      if (!located) throw new Failure("not_found", t("session.no_record", { id }));
      return located;
    },
    "ledger/chart": async ({ session, thread }) => chartOf(catalog.folderOf(session, thread), await meter.pricer()),
    "ledger/request": ({ session, thread, id }) => requestBehind(catalog.folderOf(session, thread), id),
  };
}

function byLine(folder: string, id: string): Located | undefined {
  const ledger = /^\w\d+$/.test(id) ? LEDGERS[id.charAt(0)] : undefined;
  const record = ledger && recordAt(folder, ledger, id);
  return record && { ledger, record };
}

/** Quotes inside text are escaped, so only a real field can match. */
async function firstWith(folder: string, ledger: LedgerKind, field: string): Promise<Located | undefined> {
  let located: Located | undefined;
  await scanRecords<LedgerRecord>(
    ledgerPath(folder, ledger),
    (line) => !located && line.includes(field),
    (record) => {
      located = { ledger, record };
    },
  );
  return located;
}
