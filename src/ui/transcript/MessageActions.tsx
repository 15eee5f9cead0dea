import { GitBranch, Rewind, ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { showLedger } from "../app/navigation.ts";
import { useIsHosted } from "../attached/directory.ts";
import { text as changes } from "../changes/strings.ts";
import { undoing } from "../changes/undoing.ts";
import { IconButton } from "../kit/Button.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { forkSession } from "../session/actions.ts";
import { text } from "./strings.ts";

type MessageActionsProps = { session: string; thread?: string; id: string; copy: string; fromModel?: boolean };

export function MessageActions({ session, thread, id, copy, fromModel }: MessageActionsProps): ReactNode {
  const isOurs = !useIsHosted(session);
  return (
    <div className="message-actions">
      <CopyButton value={copy} />
      {isOurs && fromModel && (
        <IconButton icon={ScanSearch} label={text.request} onClick={() => showLedger({ thread, requestBehind: id })} />
      )}
      {isOurs && !thread && (
        <>
          <IconButton
            icon={GitBranch}
            label={text.fork}
            // The second click of a double click lands here, or on the same button of the fork.
            onClick={(event) => event.detail < 2 && forkSession(session, id)}
          />
          <IconButton
            icon={Rewind}
            label={changes.rewind}
            onClick={() => undoing.set({ kind: "rewind", session, message_id: id })}
          />
        </>
      )}
    </div>
  );
}
