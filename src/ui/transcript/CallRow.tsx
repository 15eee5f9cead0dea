import { Eye } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ToolMessage } from "../../protocol/index.ts";
import { PATH_NAMES, personsWordsIn, type ToolCall, targetOf } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Images } from "../attachments/Images.tsx";
import { JobOutput, JobState } from "../background/Job.tsx";
import { FileLink } from "../files/FileLink.tsx";
import { baseName, formatCount } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Output } from "../kit/Output.tsx";
import type { Feed } from "../session/feed.ts";
import { StatusMark } from "../session/StatusMark.tsx";
import { useStore } from "../store.ts";
import { summaryOf } from "./call-summary.ts";
import { Disclosure } from "./Disclosure.tsx";
import { MessageActions } from "./MessageActions.tsx";
import { setOpen } from "./reading.ts";
import { type CallStep, foldKey, hasFailed, isQuestion, type Step } from "./rows.ts";
import { text, verbOf } from "./strings.ts";

const PREVIEW_CHARS = 300;
const FITS_ROW = /^.{0,36}$/;

export function FoldRow({ session, steps, open }: { session: string; steps: Step[]; open: boolean }): ReactNode {
  const calls = steps.filter((step) => step.kind === "call");
  const failures = calls.filter(hasFailed).length;
  const counts = new Map<string, number>();
  for (const { call } of calls) counts.set(verbOf(call.name), (counts.get(verbOf(call.name)) ?? 0) + 1);
  const keys = steps.map(({ key }) => foldKey(key));
  return (
    <Disclosure open={open} onToggle={(next) => setOpen(session, keys, next)}>
      <span className="line-verb">
        {text.tools(calls.length)}
        {failures > 0 && <span className="tone-failed">{` · ${text.failures(failures)}`}</span>}
      </span>
      <span className="truncate">{[...counts].map(([verb, count]) => `${verb} ${count}`).join(" · ")}</span>
    </Disclosure>
  );
}

/** `thread` names the subagent that made the call. */
type CallRowProps = { feed: Feed; thread?: string; step: CallStep; open: boolean; found?: boolean };

export function CallRow({ feed, thread, step, open, found = false }: CallRowProps): ReactNode {
  const { call, result } = step;
  const running = useStore(feed.store, ({ live }) => live?.running.some((each) => each.call_id === call.id));
  const { target, prose, note } = summaryOf(step);
  const job = call.name === "shell" && result?.detail?.kind === "command" ? result.detail.job : undefined;
  const said = result && personsWordsIn(result);
  return (
    <>
      <div className="call-line">
        <Disclosure open={open} onToggle={(next) => setOpen(feed.session, [step.key], next)}>
          <span className="line-verb">{verbOf(call.name)}</span>
          <span className={prose ? "truncate line-label" : "truncate line-label mono"}>
            {target.slice(0, PREVIEW_CHARS)}
          </span>
          {note && <span className="meta">{note}</span>}
          {running && !isQuestion(step) && <StatusMark status="running" />}
          {job ? <JobState session={feed.session} id={job} /> : <Outcome step={step} />}
          {step.decision === "allowed" && <span className="meta">{text.allowed}</span>}
          {step.decision === "rule" && <span className="meta">{text.byRule}</span>}
        </Disclosure>
        {result && <CallFile session={feed.session} call={call} />}
      </div>
      {result?.images && (
        <div className="call-images">
          <Images session={feed.session} thread={thread} names={result.images} />
        </div>
      )}
      {open && (
        <div className="call-details">
          <Arguments call={call} whole={found} />
          {result?.synthetic === "denied" ? (
            <p className="meta">{step.decision === "unattended" ? text.nobodyToAsk : text.notAllowed}</p>
          ) : (
            result &&
            said === undefined && <Result session={feed.session} thread={thread} result={result} whole={found} />
          )}
          {job && <JobOutput session={feed.session} id={job} />}
          <MessageActions
            session={feed.session}
            thread={thread}
            id={step.id}
            copy={result?.content ?? targetOf(call)}
            fromModel
          />
        </div>
      )}
      {said !== undefined && <p className="bubble bubble-answer">{said}</p>}
    </>
  );
}

/** Opens the file that the call names, if it is there. */
function CallFile({ session, call }: { session: string; call: ToolCall }): ReactNode {
  const args: Record<string, unknown> = JSON.parse(call.arguments);
  const path = ["path", ...PATH_NAMES].map((name) => args[name]).find((value) => typeof value === "string");
  if (!path) return null;
  return (
    <FileLink session={session} path={path} label={text.preview(baseName(path))} className="call-file" fallback={null}>
      <Eye />
    </FileLink>
  );
}

function Outcome({ step }: { step: CallStep }): ReactNode {
  const { synthetic, detail } = step.result ?? {};
  const className = hasFailed(step) ? "meta tone-failed" : "meta";
  if (synthetic) return <span className={className}>{text[synthetic]}</span>;
  if (detail?.kind === "command" && detail.exit_code)
    return <span className={className}>{text.exit(detail.exit_code)}</span>;
  if (hasFailed(step)) return <span className={className}>{text.failed}</span>;
  if (detail?.kind !== "change") return null;
  return <span className={className}>{`+${formatCount(detail.added)} −${formatCount(detail.removed)}`}</span>;
}

function Arguments({ call, whole }: { call: ToolCall; whole: boolean }): ReactNode {
  const args: Record<string, unknown> = JSON.parse(call.arguments);
  const values = Object.values(args);
  // The row's summary already shows all of it.
  if (values.length === 1 && values[0] === targetOf(call) && FITS_ROW.test(targetOf(call))) return null;
  return (
    <dl className="call-arguments">
      {Object.entries(args).map(([name, value]) => (
        <div key={name}>
          <dt className="mono">{name}</dt>
          <dd>
            <Output whole={whole}>{typeof value === "string" ? value : JSON.stringify(value)}</Output>
          </dd>
        </div>
      ))}
    </dl>
  );
}

type ResultProps = { session: string; thread?: string; result: ToolMessage; whole: boolean };

function Result({ session, thread, result, whole }: ResultProps): ReactNode {
  const [unclipped, setUnclipped] = useState<string>();
  return (
    <>
      {result.synthetic && <p className="meta">{text.note}</p>}
      <Output whole={whole || unclipped !== undefined}>{unclipped ?? result.content}</Output>
      {result.clipped && unclipped === undefined && (
        <Button onClick={() => attempt(api["history/output"]({ session, thread, id: result.id }).then(setUnclipped))}>
          {text.wholeOutput}
        </Button>
      )}
    </>
  );
}
