import { Paperclip } from "lucide-react";
import { type ChangeEvent, type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "../kit/Button.tsx";
import { useStore } from "../store.ts";
import { acceptDrops, attachedTo, attachFiles, detach, filesOf } from "./attachments.ts";
import { Files } from "./Files.tsx";
import { Images } from "./Images.tsx";
import { text } from "./strings.ts";

export function AttachButton({ session }: { session: string }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  useEffect(() => acceptDrops(session), [session]);

  function take({ target }: ChangeEvent<HTMLInputElement>): void {
    void attachFiles(session, [...(target.files ?? [])]);
    // Clearing the input lets the same file be chosen again.
    target.value = "";
  }

  return (
    <>
      <IconButton icon={Paperclip} label={text.attach} onClick={() => picker.current?.click()} />
      <input ref={picker} type="file" multiple hidden onChange={take} />
    </>
  );
}

export function Attached({ session }: { session: string }): ReactNode {
  const names = useStore(attachedTo(session));
  const paths = useStore(filesOf(session));
  return (
    <>
      <Images session={session} names={names} onRemove={(name) => detach(attachedTo(session), name)} />
      <Files paths={paths} onRemove={(path) => detach(filesOf(session), path)} />
    </>
  );
}
