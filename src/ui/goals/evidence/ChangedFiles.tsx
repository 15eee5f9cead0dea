import { type ReactNode, useState } from "react";
import type { EvidenceView } from "../../../protocol/index.ts";
import { changedInAll } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { showChanges, showSession } from "../../app/navigation.ts";
import { attempt } from "../../app/toasts.ts";
import { ChangeMark } from "../../changes/ChangeMark.tsx";
import { changeNames } from "../../changes/strings.ts";
import { Literal } from "../../kit/Literal.tsx";
import { ShowMore } from "../ShowMore.tsx";
import { LaneDiffs } from "./LaneDiffs.tsx";
import { text } from "./strings.ts";

const SHOWN_AT_FIRST = 8;

/** Lists every file that the attempts changed, because an agent can pass a check by editing the files that it uses. */
export function FilesOfGoal({ evidence }: { evidence: EvidenceView[] }): ReactNode {
  const attempts = evidence.filter(({ attempt }) => attempt !== undefined);
  if (attempts.length === 0) return null;
  return (
    <section className="goal-section" aria-label={text.files}>
      <header>
        <h2>{text.files}</h2>
      </header>
      <ChangedFiles attempts={attempts} />
    </section>
  );
}

/** Each file leads to its diffs in their lanes or, in place, in the session of the last of `attempts` that changed it. */
export function ChangedFiles({ attempts }: { attempts: EvidenceView[] }): ReactNode {
  const { files, unlisted } = changedInAll(attempts);
  const unrecorded = attempts.filter(({ changed }) => !changed).length;
  const [shown, setShown] = useState<string>();

  async function showDiff(path: string): Promise<void> {
    const last = attempts.findLast(({ changed }) => changed?.files.some((file) => file.path === path));
    const detail = last && (await api["goal/evidence_detail"]({ goal: last.goal, evidence: last.id }));
    if (detail?.in_lane) setShown(path);
    if (!detail?.session || detail.in_lane) return;
    showSession(detail.session);
    showChanges({ path });
  }

  return (
    <div className="changed-files">
      <ShowMore items={files} first={SHOWN_AT_FIRST}>
        {({ path, change }) => (
          <button key={path} type="button" onClick={() => attempt(showDiff(path))}>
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
      {shown && <LaneDiffs attempts={attempts} path={shown} onClose={() => setShown(undefined)} />}
      {unlisted > 0 && <p className="meta">{text.unlisted(unlisted)}</p>}
      {unrecorded > 0 && <p className="meta">{text.unrecorded(unrecorded)}</p>}
      {files.length + unrecorded === 0 && <p className="meta">{text.noFiles}</p>}
    </div>
  );
}
