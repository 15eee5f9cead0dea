import type { ReactNode } from "react";
import type { Subagent } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { StatusMark } from "../session/StatusMark.tsx";
import { text } from "./strings.ts";

const NAME_CHARS = 80;

export function SubagentState({ subagent: { state, rounds_left } }: { subagent: Subagent }): ReactNode {
  if (state === "running") {
    return (
      <>
        <StatusMark status="running" />
        <span className="meta">{text.roundsLeft(rounds_left)}</span>
      </>
    );
  }
  const fellShort = state === "failed" || state === "out_of_rounds";
  return <span className={fellShort ? "meta tone-failed" : "meta"}>{text[state]}</span>;
}

export function StopSubagent({ session, subagent }: { session: string; subagent: Subagent }): ReactNode {
  if (subagent.state !== "running") return null;
  return (
    <Button
      variant="quiet"
      aria-label={text.stopOne(subagent.task.slice(0, NAME_CHARS))}
      onClick={() => attempt(api["subagent/stop"]({ session, id: subagent.id }))}
    >
      {text.stop}
    </Button>
  );
}
