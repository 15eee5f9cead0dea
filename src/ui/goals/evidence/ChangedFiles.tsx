import { type ReactNode, useState } from "react";
import type { EvidenceView, PathChange } from "../../../protocol/index.ts";
import { changedInAll } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { peekAtSession, showChanges } from "../../app/navigation.ts";
import { attempt } from "../../app/toasts.ts";
import { ChangeMark } from "../../changes/ChangeMark.tsx";
import { changeNames } from "../../changes/strings.ts";
import { Literal } from "../../kit/Literal.tsx";
import { ShowMore } from "../ShowMore.tsx";
import { filesOf, GoalDiffs } from "./GoalDiffs.tsx";
import { text } from "./strings.ts";

const SHOWN_AT_FIRST = 8;

type FileRowsProps = { files: Pick<PathChange, "path" | "change">[]; onOpen?(path: string): void };

export function FileRows({ files, onOpen }: FileRowsProps): ReactNode {
  return (
    <div className="changed-files">
      <ShowMore items={files} first={SHOWN_AT_FIRST}>
        {({ path, change }) => (
          <button key={path} type="button" disabled={!onOpen} onClick={() => onOpen?.(path)}>
            <ChangeMark change={change} />
            <span className="mono spacer">
              <Literal>{path}</Literal>
            </span>
            <span className="meta" aria-hidden>
              {changeNames[change]}
            </span>
          </button>
        )}
      </ShowMore>
    </div>
  );
}

/** Each file leads to its diffs in their lanes or, in place, in the session of the last of `attempts` that changed it. */
export function ChangedFiles({ goal, attempts }: { goal: string; attempts: EvidenceView[] }): ReactNode {
  const { files, unlisted } = changedInAll(attempts);
  const unrecorded = attempts.filter(({ changed }) => !changed).length;
  const [shown, setShown] = useState<string>();

  async function showDiff(path: string): Promise<void> {
    const last = attempts.findLast(({ changed }) => changed?.files.some((file) => file.path === path));
    const detail = last && (await api["goal/evidence_detail"]({ goal, evidence: last.id }));
    if (detail?.in_lane) setShown(path);
    if (!detail?.session || detail.in_lane) return;
    peekAtSession(detail.session, () => showChanges({ path }));
  }

  return (
    <div>
      <FileRows files={files} onOpen={(path) => attempt(showDiff(path))} />
      {shown && <GoalDiffs goal={goal} files={filesOf(attempts, shown)} onClose={() => setShown(undefined)} />}
      {unlisted > 0 && <p className="meta">{text.unlisted(unlisted)}</p>}
      {unrecorded > 0 && <p className="meta">{text.unrecorded(unrecorded)}</p>}
      {files.length + unrecorded === 0 && <p className="meta">{text.noFiles}</p>}
    </div>
  );
}
