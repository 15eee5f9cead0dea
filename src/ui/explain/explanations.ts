import { useEffect, useState } from "react";
import type { FailureReport } from "../../protocol/failure.ts";
import type { Explanation } from "../../protocol/methods/explain.ts";
import { subscribe } from "../api.ts";
import { useAnswer } from "../app/calls.ts";

/** The session's explanations, oldest first, kept current. The list is short, so each event loads it again. */
export function useExplanations(session: string): { value?: Explanation[]; failure?: FailureReport } {
  const [revision, setRevision] = useState(0);
  useEffect(
    () =>
      subscribe((event) => {
        const changed = event.type === "explanation" && event.session === session;
        const restored = event.type === "connection" && event.state === "restored";
        if (changed || restored) setRevision((count) => count + 1);
      }),
    [session],
  );
  return useAnswer("explain/list", { session }, revision);
}
