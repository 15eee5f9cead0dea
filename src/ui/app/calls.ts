import { useState } from "react";
import { type FailureReport, reportOf } from "../../protocol/index.ts";

export type Action = { busy: boolean; failure?: FailureReport; run(work: () => Promise<unknown>): Promise<void> };

/**
 * For a form's button: whether its work is under way, and why it last failed. `inputs` are what the work depends on, as
 * plain data: a failure is not shown once they have changed.
 */
export function useAction(inputs?: unknown): Action {
  const [busy, setBusy] = useState(false);
  const [failed, setFailed] = useState<{ given: string; failure: FailureReport }>();
  const given = JSON.stringify(inputs);

  async function run(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setFailed(undefined);
    await work().catch((error) => setFailed({ given, failure: reportOf(error) }));
    setBusy(false);
  }

  return { busy, failure: failed?.given === given ? failed?.failure : undefined, run };
}
