import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { JobReport } from "../../protocol/index.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";
import "./background.css";

type JobProps = { session: string; id: string };

/** Within this many pixels of its end, the output is followed. */
const FOLLOW_PX = 24;

/** Whether the command still runs, or how it ended. */
export function JobState({ session, id }: JobProps): ReactNode {
  const { data: ending } = useEngineQuery("background/read", { session, id }, { select: (report) => report.ending });
  return ending !== undefined && <Ending ending={ending} />;
}

export function Ending({ ending }: Pick<JobReport, "ending">): ReactNode {
  if (typeof ending === "string")
    return <span className="meta">{text[ending === "running" ? "background" : ending]}</span>;
  return <span className={ending === 0 ? "meta" : "meta tone-failed"}>{text.exited(ending)}</span>;
}

/** The end of what the command has printed, kept current while it runs. */
export function JobOutput({ session, id }: JobProps): ReactNode {
  const { data: report } = useEngineQuery(
    "background/read",
    { session, id },
    { pollMs: (last) => last?.ending === "running" && 500 },
  );
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  const output = report?.output.trimEnd();
  useLayoutEffect(() => {
    if (output && follows.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [output]);
  if (!report) return null;
  return (
    <pre
      ref={box}
      role="log"
      aria-live="off"
      aria-label={text.output}
      className="output job-output"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight <= FOLLOW_PX;
      }}
    >
      {output || (report.ending === "unknown" ? text.notKept : text.noOutput)}
    </pre>
  );
}
