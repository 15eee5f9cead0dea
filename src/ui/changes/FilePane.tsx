import { Eye, Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { showFile } from "../app/navigation.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { isSecondClick } from "../kit/keys.ts";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import type { HunkUndo } from "./HunkUndo.tsx";
import { Origins } from "./Origins.tsx";
import { ReviewedFile } from "./ReviewedFile.tsx";
import { conflictCauses, text } from "./strings.ts";
import { undoing } from "./undoing.ts";

/** `owner` gets the comments. */
type FilePaneProps = {
  session: string;
  owner: string;
  turn?: string;
  path: string;
  hunkUndo: HunkUndo;
  nameOf(turn: string): string;
};

export function FilePane({ session, owner, turn, path, hunkUndo, nameOf }: FilePaneProps): ReactNode {
  const { data: file, input, failure } = useEngineQuery("changes/file", { session, turn_id: turn, path });
  if (!file) return <div className="changes-file">{failure && <Problem failure={failure} />}</div>;
  // The file on show lags behind the one that was chosen, and it is what the buttons are about.
  const target = { session, turn_id: input?.turn_id, file: file.path };

  function renderAction(index: number): ReactNode {
    const { id, undone_by } = file?.hunks?.[index] ?? {};
    if (!id) return null;
    return (
      <>
        {undone_by && <span>{text.restored}</span>}
        <Button
          variant="quiet"
          icon={undone_by ? Redo2 : Undo2}
          onClick={(event) =>
            isSecondClick(event) || (undone_by ? hunkUndo.redo(undone_by) : hunkUndo.undo({ ...target, hunk: id }))
          }
        >
          {undone_by ? text.redoHunk : text.undoHunk}
        </Button>
      </>
    );
  }

  const actions = (
    <>
      {file.document && file.change !== "deleted" && (
        <IconButton icon={Eye} label={text.preview} onClick={() => showFile({ path: file.path })} />
      )}
      <Button variant="quiet" icon={Undo2} onClick={() => undoing.set({ kind: "undoFile", ...target })}>
        {text.undoFile}
      </Button>
    </>
  );
  return (
    <div key={`${input?.turn_id} ${file.path}`} className="changes-file">
      <ReviewedFile owner={owner} file={file} action={actions} renderAction={renderAction}>
        <Origins origins={file.origins} total={file.by.length} nameOf={nameOf} />
        {file.doubt && <p className="tone-needs-you">{conflictCauses[file.doubt]}</p>}
      </ReviewedFile>
    </div>
  );
}
