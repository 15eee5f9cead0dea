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

/** With `evidence`, the file as that attempt changed it in its lane. Otherwise as the whole goal did. */
type ChangedFile = { path: string; evidence?: EvidenceView };

/** What the attempts changed in their lanes: in one file, or in all. */
export function filesOf(attempts: EvidenceView[], only?: string): ChangedFile[] {
  return attempts.flatMap((evidence) =>
    (evidence.changed?.files ?? [])
      .filter(({ path }) => path === (only ?? path))
      .map(({ path }) => ({ evidence, path })),
  );
}

export function GoalDiffs({
  goal,
  files,
  onClose,
}: {
  goal: string;
  files: ChangedFile[];
  onClose(): void;
}): ReactNode {
  return (
    <Dialog title={text.changes} size="medium" onClose={onClose}>
      {files.length === 0 && <p className="meta">{text.noFiles}</p>}
      <ShowMore items={files} first={10}>
        {(file) => <FileDiff key={`${file.evidence?.id} ${file.path}`} goal={goal} {...file} />}
      </ShowMore>
    </Dialog>
  );
}

function FileDiff({ goal, evidence, path }: ChangedFile & { goal: string }): ReactNode {
  const { data, failure } = useEngineQuery("goal/file", { goal, path, evidence: evidence?.id });
  return (
    <section className="lane-diff">
      <header>
        <span className="mono spacer">
          <Literal>{path}</Literal>
        </span>
        {evidence?.attempt && <span className="meta">{text.attempt(evidence.attempt)}</span>}
      </header>
      {failure && <Problem failure={failure} />}
      {data && (data.diff === undefined ? <p className="meta">{changeText.noLines}</p> : <Diff diff={data.diff} />)}
    </section>
  );
}
