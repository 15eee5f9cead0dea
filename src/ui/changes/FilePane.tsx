import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { FileReview } from "../../protocol/index.ts";
import { formatCount } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Literal } from "../kit/Literal.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { FoldedDiff } from "./FoldedDiff.tsx";
import { Origins } from "./Origins.tsx";
import { renamedPath } from "./Report.tsx";
import { changeNames, conflictCauses, text } from "./strings.ts";
import { undoing } from "./undoing.ts";

type FilePaneProps = { session: string; turn?: string; path: string };

export function FilePane({ session, turn, path }: FilePaneProps): ReactNode {
  const { data: file, input, failure } = useEngineQuery("changes/file", { session, turn_id: turn, path });
  if (!file) return <div className="changes-file">{failure && <Problem failure={failure} />}</div>;
  // An undo is of one turn, so a file that several turns changed is undone from one of those.
  const [turnId, ...otherTurns] = new Set(file.by.map(({ turn_id }) => turn_id));
  return (
    <section key={`${input?.turn_id} ${file.path}`} className="changes-file" aria-label={file.path}>
      <header>
        <h2 className="mono">
          <Literal>{renamedPath(file)}</Literal>
        </h2>
        <span className="meta spacer">
          {file.renamed_from ? text.renamed : changeNames[file.change]}
          {file.diff && ` +${formatCount(file.added)} −${formatCount(file.removed)}`}
        </span>
        {turnId && otherTurns.length === 0 && (
          <Button
            variant="quiet"
            icon={Undo2}
            onClick={() => undoing.set({ kind: "undoFile", session, turn_id: turnId, file: file.path })}
          >
            {text.undoFile}
          </Button>
        )}
      </header>
      <Origins origins={file.origins} total={file.by.length} />
      {file.doubt && <p className="tone-needs-you">{conflictCauses[file.doubt]}</p>}
      {file.modes && <p className="meta">{text.modes(...file.modes)}</p>}
      <Lines file={file} />
    </section>
  );
}

function Lines({ file }: { file: FileReview }): ReactNode {
  if (file.diff === undefined) return <p className="meta">{text.noLines}</p>;
  if (file.added + file.removed > 0) return <FoldedDiff diff={file.diff} after={file.text} />;
  return file.change === "edited" && !file.modes && <p className="meta">{text.sameLines}</p>;
}
