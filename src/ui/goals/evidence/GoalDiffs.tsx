import type { ReactNode } from "react";
import type { EvidenceView } from "../../../protocol/index.ts";
import { GoalComments } from "../../changes/CommentBar.tsx";
import { ReviewedFile } from "../../changes/ReviewedFile.tsx";
import { Dialog } from "../../kit/Dialog.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { ShowMore } from "../ShowMore.tsx";
import { text } from "./strings.ts";
import "./evidence.css";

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
    <Dialog title={text.changes} size="full" onClose={onClose}>
      <div className="goal-diffs">
        <div>
          {files.length === 0 && <p className="meta">{text.noFiles}</p>}
          <ShowMore items={files} first={10}>
            {(file) => <FileDiff key={`${file.evidence?.id} ${file.path}`} goal={goal} {...file} />}
          </ShowMore>
        </div>
        <GoalComments goal={goal} todo={files.at(-1)?.evidence?.todo} onSent={onClose} />
      </div>
    </Dialog>
  );
}

function FileDiff({ goal, evidence, path }: ChangedFile & { goal: string }): ReactNode {
  const { data, failure } = useEngineQuery("goal/file", { goal, path, evidence: evidence?.id });
  if (!data) return failure && <Problem failure={failure} />;
  const attempt = evidence?.attempt && <span className="meta">{text.attempt(evidence.attempt)}</span>;
  return <ReviewedFile owner={goal} file={data} action={attempt} />;
}
