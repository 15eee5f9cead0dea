import type { ReactNode } from "react";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import type { LedgerTarget } from "../app/navigation.ts";

/** Fills the content area under the header. */
export function LedgerView({ session, target }: { session: SessionSummary; target: LedgerTarget }): ReactNode {
  return <p>{target.record ?? target.requestBehind ?? session.name}</p>;
}
