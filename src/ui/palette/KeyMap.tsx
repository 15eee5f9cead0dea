import type { ReactNode } from "react";
import { COMMAND_NAMES, describeCommand } from "../app/commands.ts";
import { Dialog } from "../kit/Dialog.tsx";
import { Keys } from "../kit/Tooltip.tsx";
import { MODE_KEYS } from "../permissions/modes.ts";
import { text as permissionText } from "../permissions/strings.ts";
import { text } from "./strings.ts";
import "./palette.css";

export function KeyMap({ onClose }: { onClose(): void }): ReactNode {
  const entries = [
    { label: text.send, keys: "Enter" },
    { label: text.newLine, keys: "Shift+Enter" },
    { label: text.queue, keys: "Alt+Enter" },
    { label: text.files, keys: "@" },
    { label: text.recall, keys: "↑" },
    { label: permissionText.nextMode, keys: MODE_KEYS },
    { label: text.allow, keys: "Mod+Enter" },
    ...COMMAND_NAMES.map(describeCommand),
  ];
  return (
    <Dialog title={describeCommand("keys").label} size="medium" onClose={onClose}>
      <dl className="key-map">
        {entries.map(
          ({ label, keys }) =>
            keys && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  <Keys keys={keys} />
                </dd>
              </div>
            ),
        )}
      </dl>
    </Dialog>
  );
}
