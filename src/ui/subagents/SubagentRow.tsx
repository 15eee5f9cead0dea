import { ScanSearch, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import type { Message, Subagent } from "../../protocol/index.ts";
import { showLedger } from "../app/navigation.ts";
import { Button } from "../kit/Button.tsx";
import { Output } from "../kit/Output.tsx";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { CallRow } from "../transcript/CallRow.tsx";
import { Disclosure } from "../transcript/Disclosure.tsx";
import { readingOf, setOpen } from "../transcript/reading.ts";
import { type CallStep, callsIn } from "../transcript/rows.ts";
import { text as transcriptText } from "../transcript/strings.ts";
import { StopSubagent, SubagentState } from "./SubagentState.tsx";
import { text } from "./strings.ts";
import { callKey, useThread } from "./thread.ts";
import "./subagents.css";

const PREVIEW_CHARS = 300;

type RowProps = { feed: Feed; step: CallStep; open: boolean; found: boolean };

/** The row of a call that starts a subagent. If none started, as when the call was denied, it is an ordinary row. */
export function SubagentRow(props: RowProps): ReactNode {
  const { feed, step } = props;
  const subagent = useStore(feed.store, ({ live }) => live?.subagents.find(({ call_id }) => call_id === step.call.id));
  return subagent ? <Dispatched {...props} subagent={subagent} /> : <CallRow {...props} />;
}

function Dispatched({ feed, step, open, found, subagent }: RowProps & { subagent: Subagent }): ReactNode {
  const running = subagent.state === "running";
  const messages = useThread(feed.session, subagent.id, open || running);
  const reading = useStore(readingOf(feed.session));
  const calls = callsIn(messages).map((call) => ({ ...call, key: callKey(subagent.id, call.key) }));
  const shown = open ? calls : calls.slice(-1);
  const report = subagent.delivery === "joined" ? step.result?.content : undefined;

  return (
    <fieldset className="subagent" aria-label={`${text[subagent.type]} ${subagent.task.slice(0, PREVIEW_CHARS)}`}>
      <div className="subagent-head">
        <Disclosure open={open} onToggle={(next) => setOpen(feed.session, [step.key], next)}>
          <span className="line-verb">{text[subagent.type]}</span>
          <span className="truncate line-label">{subagent.task.slice(0, PREVIEW_CHARS)}</span>
          <SubagentState subagent={subagent} />
          {running && subagent.delivery === "deferred" && <span className="meta">{text.deferred}</span>}
          {step.decision === "allowed" && <span className="meta">{transcriptText.allowed}</span>}
        </Disclosure>
        <StopSubagent session={feed.session} subagent={subagent} />
      </div>
      {(open || running) && (
        <div className="subagent-body">
          {open && <Brief subagent={subagent} whole={found} />}
          {shown.map((call) => {
            const isOpen = reading.open.has(call.key) || reading.revealed.has(call.key);
            const isFound = reading.destination?.inner === call.key;
            return (
              <div key={call.key} data-found={isFound || undefined}>
                <CallRow feed={feed} thread={subagent.id} step={call} open={isOpen} found={isFound} />
              </div>
            );
          })}
          {open && !running && <Report words={report ?? lastReply(messages)?.content} whole={found} />}
          {open && <Links thread={subagent.id} latest={lastReply(messages)?.id} />}
        </div>
      )}
    </fieldset>
  );
}

function lastReply(messages: Message[]): Message | undefined {
  return messages.findLast(({ role }) => role === "assistant");
}

function Brief({ subagent: { task, output_dir }, whole }: { subagent: Subagent; whole: boolean }): ReactNode {
  return (
    <dl className="call-arguments subagent-brief">
      <dt>{text.task}</dt>
      <dd>
        <Output whole={whole}>{task}</Output>
      </dd>
      {output_dir && (
        <>
          <dt>{text.writesUnder}</dt>
          <dd className="mono">{output_dir}</dd>
        </>
      )}
    </dl>
  );
}

function Report({ words, whole }: { words?: string; whole: boolean }): ReactNode {
  return words ? <Output whole={whole}>{words}</Output> : null;
}

function Links({ thread, latest }: { thread: string; latest?: string }): ReactNode {
  return (
    <div className="subagent-links">
      <Button variant="quiet" icon={ScrollText} onClick={() => showLedger({ thread })}>
        {text.ledger}
      </Button>
      {latest && (
        <Button variant="quiet" icon={ScanSearch} onClick={() => showLedger({ thread, requestBehind: latest })}>
          {text.requests}
        </Button>
      )}
    </div>
  );
}
