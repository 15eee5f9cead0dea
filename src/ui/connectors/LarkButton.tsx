import { MailX, MessagesSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ConnectionState } from "../../protocol/index.ts";
import { formatCount } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Tooltip } from "../kit/Tooltip.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { LarkDialog } from "./LarkDialog.tsx";
import { StateMark } from "./StateMark.tsx";
import { states, text } from "./strings.ts";
import "./connectors.css";

const WORST_FIRST: ConnectionState[] = ["disconnected", "stale", "connected", "listening"];

/** For an agent's header: how its connections stand, and the way to manage them. */
export function LarkButton({ goal, agent }: { goal: string; agent: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { data = [] } = useEngineQuery("connector/list", { goal });
  const connections = data.filter((connection) => connection.agent === agent);
  const state = WORST_FIRST.find((candidate) => connections.some((connection) => connection.state === candidate));
  const pending = connections.reduce((sum, { urgency }) => sum + urgency.pending_count, 0);
  const dead = connections.reduce((sum, { dead_letters }) => sum + dead_letters, 0);
  const label = state ? text.summary(states[state], pending, dead) : text.connect;
  return (
    <>
      <Tooltip label={label}>
        <Button
          variant="quiet"
          className={state ? "lark-summary" : "button-icon"}
          aria-label={label}
          onClick={() => setOpen(true)}
        >
          {state ? <Summary state={state} pending={pending} dead={dead} /> : <MessagesSquare />}
        </Button>
      </Tooltip>
      {/* The pending count changes with every message, too often to be read out. */}
      <span className="screen-reader-only" aria-live="polite">
        {state && text.summary(states[state], 0, dead)}
      </span>
      {isOpen && <LarkDialog goal={goal} agent={agent} connections={connections} onClose={() => setOpen(false)} />}
    </>
  );
}

function Summary({ state, pending, dead }: { state: ConnectionState; pending: number; dead: number }): ReactNode {
  return (
    <>
      {text.lark}
      <StateMark state={state} />
      {pending > 0 && <span className="lark-count">{formatCount(pending)}</span>}
      {dead > 0 && (
        <span className="lark-count tone-failed">
          <MailX />
          {formatCount(dead)}
        </span>
      )}
    </>
  );
}
