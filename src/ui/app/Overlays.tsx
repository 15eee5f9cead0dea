import type { ReactNode } from "react";
import { UndoDialog } from "../changes/UndoDialog.tsx";
import { folderRequest } from "../folders/choose-folder.ts";
import { FolderDialog } from "../folders/FolderDialog.tsx";
import { goalDialog } from "../goals/actions.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { KeyMap } from "../palette/KeyMap.tsx";
import { Palette } from "../palette/Palette.tsx";
import { connected } from "../query/events.ts";
import { useStore } from "../store.ts";
import { closeDialog, dialog } from "./navigation.ts";
import { GoalDialogs, SettingsDialog } from "./screens.ts";
import { text } from "./strings.ts";
import { toast } from "./toasts.ts";

/** The dialogs and toasts, which lie above the frame. */
export function Overlays(): ReactNode {
  const open = useStore(dialog);
  const aboutGoal = useStore(goalDialog);
  const onFolder = useStore(folderRequest);
  const failure = useStore(toast);
  const isConnected = useStore(connected);
  return (
    <>
      {open === "settings" && (
        <Boundary onClose={closeDialog}>
          <SettingsDialog onClose={closeDialog} />
        </Boundary>
      )}
      {aboutGoal && (
        <Boundary onClose={() => goalDialog.set(undefined)}>
          <GoalDialogs />
        </Boundary>
      )}
      {open === "palette" && <Palette onClose={closeDialog} />}
      {open === "keys" && <KeyMap onClose={closeDialog} />}
      {onFolder && <FolderDialog {...onFolder} />}
      <UndoDialog />
      <div className="toasts">
        {!isConnected && <output className="popup toast-offline tone-needs-you">{text.reconnecting}</output>}
        {failure && (
          <div className="popup">
            <Problem failure={failure} action={<Button onClick={() => toast.set(undefined)}>{text.dismiss}</Button>} />
          </div>
        )}
      </div>
    </>
  );
}
