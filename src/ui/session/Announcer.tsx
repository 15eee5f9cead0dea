import { type ReactNode, useState } from "react";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import { needs } from "../app/directory.ts";
import { useStore } from "../store.ts";
import { isAtWork } from "./activity.ts";
import { text } from "./strings.ts";

/** Tells a screen reader when a turn begins, needs the person or ends, and nothing in between. */
export function Announcer({ session }: { session: SessionSummary }): ReactNode {
  const need = useStore(needs, (all) => all.find((each) => each.session === session.id)?.kind);
  const atWork = isAtWork(session.status);
  const [hasWorked, setHasWorked] = useState(atWork);
  if (atWork && !hasWorked) setHasWorked(true);

  function announcement(): string {
    if (need) return need === "approval" ? text.needsApproval : text.hasQuestion;
    if (atWork) return text.working;
    return hasWorked ? text.turnEnded : "";
  }

  return <output className="screen-reader-only">{announcement()}</output>;
}
