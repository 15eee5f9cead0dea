import { Inbox, Split } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { BackgroundCommand, SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { formatDuration } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { sendWaiting } from "../session/actions.ts";
import { isAtWork, useNow } from "../session/activity.ts";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { StopSubagent, SubagentState } from "../subagents/SubagentState.tsx";
import { text as subagentText } from "../subagents/strings.ts";
import { Disclosure } from "../transcript/Disclosure.tsx";
import { Ending, JobOutput } from "./Job.tsx";
import { text } from "./strings.ts";

const SHOWN_CHARS = 300;

/** The subagents and background commands, which Stop does not end, and their reports that wait for the person. */
export function BackgroundList({ session, feed }: { session: SessionSummary; feed: Feed }): ReactNode {
  const commands = useStore(feed.store, ({ live }) => live?.background) ?? [];
  const subagents = useStore(feed.store, ({ live }) => live?.subagents) ?? [];
  const queued = useStore(feed.store, ({ live }) => live?.queued) ?? [];
  const deferred = subagents.filter(({ state, delivery }) => state === "running" && delivery === "deferred");
  const canDeliver = !isAtWork(session.status) && session.status !== "busy" && !session.read_only;
  const receipts = canDeliver ? queued.filter(({ author, quiet }) => author === "subagent" && !quiet).length : 0;
  // One that ended by itself stays in sight until the model has heard of it.
  const ended = queued.flatMap(({ job }) => (job && job.ending !== "stopped" ? [job] : []));
  const jobs = new Map([...commands, ...ended].map((job) => [job.id, job]));
  if (jobs.size + deferred.length + receipts === 0) return null;

  return (
    <ul className="queued" aria-label={text.background}>
      {deferred.map((subagent) => (
        <li key={subagent.id}>
          <Split />
          <span className="line-verb">{subagentText[subagent.type]}</span>
          <span className="truncate spacer">{subagent.task.slice(0, SHOWN_CHARS)}</span>
          <SubagentState subagent={subagent} />
          <StopSubagent session={session.id} subagent={subagent} />
        </li>
      ))}
      {[...jobs.values()].map((job) => (
        <Command key={job.id} session={session.id} id={job.id} command={job.command}>
          {"ending" in job ? <Ending ending={job.ending} /> : <Running session={session.id} {...job} />}
        </Command>
      ))}
      {receipts > 0 && (
        <li>
          <Inbox />
          <span className="truncate spacer">{text.receipts(receipts)}</span>
          <Button variant="quiet" onClick={() => sendWaiting(session.id)}>
            {text.deliver}
          </Button>
        </li>
      )}
    </ul>
  );
}

function Running({ session, id, command, started_at }: BackgroundCommand & { session: string }): ReactNode {
  return (
    <>
      <span className="meta">{`${text.background} · ${id} · ${formatDuration(useNow() - started_at)}`}</span>
      <Button
        variant="quiet"
        aria-label={text.stopOne(command.slice(0, SHOWN_CHARS))}
        onClick={() => attempt(api["background/stop"]({ session, id }))}
      >
        {text.stop}
      </Button>
    </>
  );
}

type CommandProps = { session: string; id: string; command: string; children: ReactNode };

/** A command, which unfolds to its output. */
function Command({ session, id, command, children }: CommandProps): ReactNode {
  const [open, setOpen] = useState(false);
  const start = command.slice(0, SHOWN_CHARS);
  return (
    <li className="job">
      <div>
        <Disclosure open={open} onToggle={setOpen}>
          <span className="truncate line-label mono" title={start}>
            {start}
          </span>
        </Disclosure>
        {children}
      </div>
      {open && <JobOutput session={session} id={id} />}
    </li>
  );
}
