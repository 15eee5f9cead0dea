import { useEffect, useState } from "react";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import type { InputOf, MethodName, OutputOf } from "../../protocol/methods.ts";
import { api } from "../api.ts";

/** `input` is the one that was answered. */
type Answer<Name extends MethodName> = { input?: InputOf<Name>; value?: OutputOf<Name>; failure?: FailureReport };

/**
 * Calls a method again whenever its input or `revision` changes, and not at all without input. The last answer
 * stays until the next one comes, so that nothing flickers.
 */
export function useAnswer<Name extends MethodName>(
  name: Name,
  input: InputOf<Name> | undefined,
  revision = 0,
): Answer<Name> {
  const [answer, setAnswer] = useState<Answer<Name>>({});
  const json = JSON.stringify(input);

  useEffect(() => {
    if (json === undefined) return setAnswer({});
    let wanted = true;
    const asked: InputOf<Name> = JSON.parse(json);
    api[name](asked).then(
      (value) => wanted && setAnswer({ input: asked, value }),
      (error) => wanted && setAnswer({ input: asked, failure: reportOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [name, json, revision]);

  return json === undefined ? {} : answer;
}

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
