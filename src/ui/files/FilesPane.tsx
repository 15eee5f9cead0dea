import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { describeCommand } from "../app/commands.ts";
import { useFocusReturn } from "../app/focus.ts";
import { type FileTarget, showFile } from "../app/navigation.ts";
import { IconButton } from "../kit/Button.tsx";
import { pressed } from "../kit/keys.ts";
import { FileBrowser } from "./FileBrowser.tsx";
import { FileView } from "./FileView.tsx";
import { text } from "./strings.ts";
import "./files.css";

type FilesPaneProps = { session: SessionSummary; file?: FileTarget; onClose(): void };

/** Fills the right pane with the session's files, or with one of them. */
export function FilesPane({ session, file, onClose }: FilesPaneProps): ReactNode {
  const pane = useRef<HTMLElement>(null);
  const { label } = describeCommand("files");
  const close = <IconButton icon={X} label={text.close} onClick={onClose} />;
  useFocusReturn(pane);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.defaultPrevented || !pressed(event, "Escape")) return;
    event.preventDefault();
    if (file) showFile(undefined);
    else onClose();
  }

  return (
    <section ref={pane} className="files" aria-label={label} onKeyDown={onKeyDown}>
      {file ? (
        <FileView key={`${file.path} ${file.line !== undefined}`} session={session.id} target={file} close={close} />
      ) : (
        <>
          <header className="files-header">
            <h2 className="spacer">{label}</h2>
            {close}
          </header>
          <FileBrowser session={session} />
        </>
      )}
    </section>
  );
}
