import type { LedgerKind, LedgerRecord } from "../../protocol/index.ts";
import { lineOf } from "../../protocol/index.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { idOfLine, useViewer } from "./place.ts";

/** Undefined while its page is on the way. */
export type Line = LedgerRecord | "damaged" | undefined;

/** A page starts at a multiple of this many lines and holds three times as many, which is more than a screen shows. */
const PAGE_STEP = 80;

/** Holds only the lines around `first`. An id is a line's number, so a number with no record is a damaged line. */
export function useLines(ledger: LedgerKind, first: number, total: number): (line: number) => Line {
  const { session, thread } = useViewer();
  const skipped = Math.max(0, Math.floor(first / PAGE_STEP - 0.5)) * PAGE_STEP;
  const limit = Math.min(3 * PAGE_STEP, total - skipped);
  const after = skipped === 0 ? "start" : idOfLine(ledger, skipped);
  const { data: page, input } = useEngineQuery("ledger/page", { session, thread, ledger, after, limit });

  const records = new Map(page?.records.map((record) => [lineOf(record.id), record]));
  const from = input?.after && input.after !== "start" ? lineOf(input.after) : 0;
  const to = from + (input?.limit ?? 0);
  return (line) => records.get(line) ?? (page && line > from && line <= to ? "damaged" : undefined);
}
