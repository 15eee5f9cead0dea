import { useEffect } from "react";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import type { Closing } from "../../protocol/methods/changes.ts";
import type { Done } from "../../protocol/records.ts";
import { api } from "../api.ts";
import { revisionOf } from "../changes/revision.ts";
import { formatMoney } from "../i18n/format.ts";
import { createStore, perKey, useStore } from "../store.ts";
import { text } from "./strings.ts";

type Known = { revision?: number; closing?: Closing; failure?: FailureReport };

/** Outside the rows, so that one that scrolls back into sight has its height at once and asks for nothing. */
const knownOf = perKey(() => createStore<Known>({}));

export function useClosing(session: string, done: Done): Known {
  const known = knownOf(`${session} ${done.id}`);
  const revision = useStore(revisionOf(session));
  useEffect(() => {
    if (known.get().revision === revision) return;
    known.update((now) => ({ ...now, revision }));
    const settle = (answer: Known): void => known.update((now) => (now.revision === revision ? answer : now));
    api["summary/turn"]({ session, done: done.id }).then(
      (closing) => settle({ revision, closing }),
      (error) => settle({ failure: reportOf(error) }),
    );
  }, [known, session, done.id, revision]);
  return useStore(known);
}

export function tallyOf({ ms, usage }: Pick<Closing, "ms" | "usage">, cost: Closing["cost"] = null): string {
  const tally = text.tally(ms, usage.input + usage.output);
  return cost ? `${tally} · ${formatMoney(cost.amount, cost.currency)}` : tally;
}
