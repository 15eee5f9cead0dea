import type { ReactNode } from "react";
import type { EvidenceView } from "../../../protocol/index.ts";
import { text as changeText } from "../../changes/strings.ts";
import { Dialog } from "../../kit/Dialog.tsx";
import { Diff } from "../../kit/Diff.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { ShowMore } from "../ShowMore.tsx";
import { text } from "./strings.ts";

type FileOfAttempt = { evidence: EvidenceView; path: string };
type LaneDiffsProps = { attempts: EvidenceView[]; path?: string; onClose(): void };

/** What the attempts changed in their lanes: in one file, or in all. */
export function LaneDiffs({ attempts, path: only, onClose }: LaneDiffsProps): ReactNode {
  const files = attempts.flatMap((evidence) =>
    (evidence.changed?.files ?? [])
      .filter(({ path }) => path === (only ?? path))
      .map(({ path }) => ({ evidence, path })),
  );
  return (
    <Dialog title={text.changes} size="medium" onClose={onClose}>
      {files.length === 0 && <p className="meta">{text.noFiles}</p>}
      <ShowMore items={files} first={10}>
        {(file) => <FileDiff key={`${file.evidence.id} ${file.path}`} {...file} />}
      </ShowMore>
    </Dialog>
  );
}

function FileDiff({ evidence: { goal, id, attempt = 0 }, path }: FileOfAttempt): ReactNode {
  const { data, failure } = useEngineQuery("goal/file", { goal, path, evidence: id });
  return (
    <section className="lane-diff">
      <header>
        <span className="mono spacer">
          <Literal>{path}</Literal>
        </span>
        <span className="meta">{text.attempt(attempt)}</span>
      </header>
      {failure && <Problem failure={failure} />}
      {data && (data.diff === undefined ? <p className="meta">{changeText.noLines}</p> : <Diff diff={data.diff} />)}
    </section>
  );
}
