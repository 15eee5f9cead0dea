import type { ReactNode } from "react";
import { describeCommand } from "../app/commands.ts";
import { Dialog } from "../kit/Dialog.tsx";

export function SettingsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title={describeCommand("settings").label} size="large" onClose={onClose}>
      {null}
    </Dialog>
  );
}
