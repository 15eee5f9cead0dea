import { Check, GitMerge, type LucideIcon, Undo2, X } from "lucide-react";
import { type CSSProperties, type ReactNode, useState } from "react";
import type { AttemptOutcome, EvidenceView, GoalStatus, TimelineEntry } from "../../../protocol/index.ts";
import { formatDateTime, formatDuration } from "../../i18n/format.ts";
import { Dialog } from "../../kit/Dialog.tsx";
import { Tooltip } from "../../kit/Tooltip.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { useNow } from "../../session/activity.ts";
import { EvidenceDetails } from "../evidence/EvidenceDetails.tsx";
import { text as evidenceText, outcomes } from "../evidence/strings.ts";
import { type Scale, scaleOver } from "./scale.ts";
import { text } from "./strings.ts";
import "./timeline.css";

type Look = { tone: "verified" | "failed" | "needs-you"; Icon: LucideIcon };

const PASSED: Look = { tone: "verified", Icon: Check };
const FAILED: Look = { tone: "failed", Icon: X };

/** The other outcomes prove nothing either way, and stay grey. */
const LOOKS: Partial<Record<AttemptOutcome, Look>> = {
  verified: PASSED,
  delivered: PASSED,
  conflict: { tone: "needs-you", Icon: GitMerge },
  check_failed: FAILED,
  check_broken: FAILED,
  tampered: FAILED,
  out_of_scope: FAILED,
  runtime_failed: FAILED,
};

/** With less room for each attempt of a row than this, the chart scrolls. */
const ATTEMPT_PX = 36;
const TICK_MS = 250;

type TimelineProps = { status: GoalStatus; evidence: EvidenceView[]; onAgent(agent: string): void };

/** A row for each agent: its turns, each followed by its merge and checks. Longhaul's own checks have the last row. */
export function Timeline({ status, evidence, onAgent }: TimelineProps): ReactNode {
  const { data: entries = [] } = useEngineQuery("goal/timeline", { goal: status.id });
  const [shown, setShown] = useState<number>();
  if (entries.length === 0) return null;
  const earlier = (entries[0]?.id ?? 1) - 1;
  const opened = evidence.find(({ id }) => id === shown);
  const Chart = status.state === "running" ? LiveChart : StillChart;
  return (
    <section className="goal-section" aria-label={text.timeline}>
      <header>
        <h2 className="spacer">{text.timeline}</h2>
        <span className="meta timeline-key" data-kind="turn">
          {text.turn}
        </span>
        <span className="meta timeline-key" data-kind="landing">
          {text.landing}
        </span>
      </header>
      <Chart status={status} entries={entries} onAgent={onAgent} onEvidence={setShown} />
      {earlier > 0 && <p className="meta">{text.earlier(earlier)}</p>}
      {opened && (
        <Dialog title={outcomes[opened.outcome]} size="medium" onClose={() => setShown(undefined)}>
          <EvidenceDetails evidence={opened} status={status} />
        </Dialog>
      )}
    </section>
  );
}

type ChartProps = Omit<TimelineProps, "evidence"> & { entries: TimelineEntry[]; onEvidence(id: number): void };

function LiveChart(props: ChartProps): ReactNode {
  return <StillChart {...props} now={useNow(TICK_MS)} />;
}

function StillChart({ entries, now, ...props }: ChartProps & { now?: number }): ReactNode {
  const spans = entries.map((entry) => ({ from: entry.began_at, to: endOf(entry, now) }));
  const scale = scaleOver(spans);
  const rows = [...props.status.agents.map(({ id }) => id), undefined]
    .map((agent) => ({ agent, own: entries.filter((entry) => entry.agent === agent) }))
    .filter(({ agent, own }) => agent !== undefined || own.length > 0);
  const start = Math.min(...spans.map(({ from }) => from));
  const minWidth = Math.max(...rows.map(({ own }) => own.length)) * ATTEMPT_PX;
  return (
    <>
      <div className="timeline">
        {rows.map(({ agent, own }) => (
          <fieldset key={agent ?? ""} aria-label={agent ?? text.longhaul}>
            <span className="meta truncate">{agent ?? text.longhaul}</span>
            <div style={{ minWidth }}>
              {scale.pauses.map(({ from, to }) => (
                <i key={from} data-kind="pause" style={placed(scale, from, to)} />
              ))}
              {own.map((entry) => (
                <Attempt key={entry.id} {...props} entry={entry} scale={scale} now={now} />
              ))}
            </div>
          </fieldset>
        ))}
      </div>
      <p className="meta timeline-axis">
        <span>{start > 0 && formatDateTime(start)}</span>
        <span>{formatDuration(Math.max(...spans.map(({ to }) => to)) - start)}</span>
      </p>
    </>
  );
}

type AttemptProps = Omit<ChartProps, "entries"> & { entry: TimelineEntry; scale: Scale; now?: number };

function Attempt({ entry, scale, now, status, onAgent, onEvidence }: AttemptProps): ReactNode {
  const { agent, attempt, began_at, outcome, evidence, checks } = entry;
  const end = endOf(entry, now);
  const turnEnd = agent === undefined ? began_at : (entry.turn_ended_at ?? end);
  const landing = Math.max(turnEnd, entry.landing_at ?? turnEnd);
  const isInTurn = agent !== undefined && !outcome && entry.turn_ended_at === undefined;
  const look = outcome && LOOKS[outcome];
  const isGone = look === PASSED && status.delivery?.state === "undone";
  const liveTone = now !== undefined && !outcome ? "working" : undefined;
  const todo = status.todos.find(({ id }) => id === entry.todo)?.text;
  const describe = (what: string, ms: number): string =>
    [attempt && evidenceText.attempt(attempt), what, formatDuration(ms), todo].filter(Boolean).join(" · ");
  const turnLabel = describe(text.turn, turnEnd - began_at);
  const landingLabel = describe(outcome ? outcomes[outcome] : (checks.at(-1)?.line ?? text.landing), end - landing);
  return (
    <>
      {agent !== undefined && (
        <Tooltip label={turnLabel}>
          <button
            type="button"
            aria-label={turnLabel}
            data-kind="turn"
            data-tone={isInTurn ? liveTone : undefined}
            style={placed(scale, began_at, turnEnd)}
            onClick={() => onAgent(agent)}
          >
            <span className="truncate">{todo}</span>
          </button>
        </Tooltip>
      )}
      {landing > turnEnd && <i data-kind="wait" style={placed(scale, turnEnd, landing)} />}
      {!isInTurn && (
        <Tooltip label={landingLabel}>
          <button
            type="button"
            aria-label={landingLabel}
            data-kind="landing"
            data-tone={isGone ? undefined : (look?.tone ?? liveTone)}
            style={placed(scale, landing, end)}
            onClick={() => (evidence === undefined ? agent && onAgent(agent) : onEvidence(evidence))}
          >
            {isGone ? <Undo2 /> : look && <look.Icon />}
          </button>
        </Tooltip>
      )}
    </>
  );
}

/** An attempt that a crash left open ends at the last moment that is known of it. */
function endOf({ began_at, turn_ended_at, landing_at, ended_at, outcome }: TimelineEntry, now?: number): number {
  const known = landing_at ?? turn_ended_at ?? began_at;
  return ended_at ?? (outcome || now === undefined ? known : Math.max(known, now));
}

function placed({ at }: Scale, from: number, to: number): CSSProperties {
  return { left: `${at(from) * 100}%`, width: `${(at(to) - at(from)) * 100}%` };
}
