import { type ReactNode, useState } from "react";
import type { Removed } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { formatDateTime } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { Literal } from "../kit/Literal.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { Group } from "./Report.tsx";
import { text } from "./strings.ts";

/** What any undo in the workspace took away, to be got back one file at a time. */
export function RemovedDialog({ session, onClose }: { session: string; onClose(): void }): ReactNode {
  const { data: removed, failure } = useEngineQuery("undo/removed", { session });
  const done = (
    <Button size="large" variant="primary" onClick={onClose}>
      {text.done}
    </Button>
  );
  const rows = removed?.map((file) => ({ path: file.path, note: <Recover session={session} file={file} /> })) ?? [];
  return (
    <Dialog title={text.removed} size="medium" actions={done} onClose={onClose}>
      <div className="undo-preview undo-report" aria-live="polite">
        <p>{removed?.length === 0 ? text.noneRemoved : text.removedNote}</p>
        {failure && <Problem failure={failure} />}
        <Group heading={text.savedCopies} rows={rows} />
      </div>
    </Dialog>
  );
}

function Recover({ session, file: { undo_id, path, at } }: { session: string; file: Removed }): ReactNode {
  const [written, setWritten] = useState<string>();
  const action = useAction();
  if (written) return <Literal>{text.recovered(written)}</Literal>;
  if (action.failure) return <Problem failure={action.failure} />;
  const recover = (): Promise<void> => api["undo/recover"]({ session, undo_id, path }).then(setWritten);
  return (
    <>
      {formatDateTime(at)}{" "}
      <Button variant="quiet" disabled={action.busy} onClick={() => void action.run(recover)}>
        {text.recover}
      </Button>
    </>
  );
}
