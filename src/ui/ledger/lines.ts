import { useEffect, useState } from "react";
import type { ClientEvent } from "../../protocol/engine-events.ts";
import { lineOf } from "../../protocol/ids.ts";
import type { LedgerKind, LedgerRecord } from "../../protocol/methods/ledgers.ts";
import { subscribe } from "../api.ts";
import { useAnswer } from "../app/calls.ts";
import { idOfLine, useViewer } from "./place.ts";

/** Undefined while its page is on the way. */
export type Line = LedgerRecord | "damaged" | undefined;

/** Lines load from a multiple of this, and three times as many, which is more than a screen holds. */
const STRIDE = 80;
const REFRESH_MS = 250;

function mayHaveWritten(event: ClientEvent, session: string): boolean {
  if (event.type === "connection") return event.state === "restored";
  if (event.type === "session") return event.summary.id === session;
  return "session" in event && event.session === session && event.type !== "delta";
}

/** Grows whenever the session's ledgers may have, a few times a second at most. */
export function useRevision(session: string): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    let timer: number | undefined;
    function refresh(): void {
      timer = undefined;
      setRevision((count) => count + 1);
    }
    const stop = subscribe((event) => {
      if (mayHaveWritten(event, session)) timer ??= window.setTimeout(refresh, REFRESH_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [session]);
  return revision;
}

/** Holds only the lines around `first`. An id is a line's number, so a number with no record is a damaged line. */
export function useLines(ledger: LedgerKind, first: number, total: number): (line: number) => Line {
  const { session, thread } = useViewer();
  const skipped = Math.max(0, Math.floor(first / STRIDE - 0.5)) * STRIDE;
  const limit = Math.min(3 * STRIDE, total - skipped);
  const after = skipped === 0 ? "start" : idOfLine(ledger, skipped);
  const { value: page, input } = useAnswer("ledger/page", { session, thread, ledger, after, limit });

  const records = new Map(page?.records.map((record) => [lineOf(record.id), record]));
  const from = input?.after && input.after !== "start" ? lineOf(input.after) : 0;
  const to = from + (input?.limit ?? 0);
  return (line) => records.get(line) ?? (page && line > from && line <= to ? "damaged" : undefined);
}
