import { MailX, MessagesSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ConnectionState, ConnectionView } from "../../protocol/connectors.ts";
import { useAnswer } from "../app/calls.ts";
import { formatCount } from "../i18n/format.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { LarkDialog } from "./LarkDialog.tsx";
import { useNews } from "./news.ts";
import { StateMark } from "./StateMark.tsx";
import { states, text } from "./strings.ts";
import "./connectors.css";

const WORST_FIRST: ConnectionState[] = ["disconnected", "stale", "connected", "listening"];

/** For an agent's header: how its connections stand, and the way to manage them. */
export function LarkButton({ goal, agent }: { goal: string; agent: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { value = [] } = useAnswer("connector/list", { goal }, useNews());
  const connections = value.filter((connection) => connection.agent === agent);
  const state = WORST_FIRST.find((candidate) => connections.some((connection) => connection.state === candidate));
  const open = (): void => setOpen(true);
  return (
    <>
      {state ? (
        <Summary state={state} connections={connections} onClick={open} />
      ) : (
        <IconButton icon={MessagesSquare} label={text.connect} onClick={open} />
      )}
      {isOpen && <LarkDialog goal={goal} agent={agent} connections={connections} onClose={() => setOpen(false)} />}
    </>
  );
}

type SummaryProps = { state: ConnectionState; connections: ConnectionView[]; onClick(): void };

function Summary({ state, connections, onClick }: SummaryProps): ReactNode {
  const pending = connections.reduce((sum, { urgency }) => sum + urgency.pending_count, 0);
  const dead = connections.reduce((sum, { dead_letters }) => sum + dead_letters, 0);
  const label = text.summary(states[state], pending, dead);
  return (
    <>
      <Button variant="quiet" className="lark-summary" aria-label={label} title={label} onClick={onClick}>
        {text.lark}
        <StateMark state={state} />
        {pending > 0 && <span className="lark-count">{formatCount(pending)}</span>}
        {dead > 0 && (
          <span className="lark-count tone-failed">
            <MailX />
            {formatCount(dead)}
          </span>
        )}
      </Button>
      <span className="screen-reader-only" aria-live="polite">
        {text.summary(states[state], 0, dead)}
      </span>
    </>
  );
}
