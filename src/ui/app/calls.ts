import { useState } from "react";
import { type FailureReport, reportOf } from "../../protocol/index.ts";

export type Action = { busy: boolean; failure?: FailureReport; run(work: () => Promise<unknown>): Promise<void> };

/** For a form's button: whether its work is under way, and why it last failed. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<FailureReport>();

  async function run(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setFailure(undefined);
    await work().catch((error) => setFailure(reportOf(error)));
    setBusy(false);
  }

  return { busy, failure, run };
}
