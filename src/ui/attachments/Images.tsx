import { ImageOff, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../kit/Button.tsx";
import { Dialog } from "../kit/Dialog.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";
import "./attachments.css";

/** `thread` names the subagent that was shown them. */
type ImagesProps = { session: string; thread?: string; names: string[]; onRemove?(name: string): void };

/** Thumbnails of a fixed size, so that nothing moves as they load. */
export function Images({ session, thread, names, onRemove }: ImagesProps): ReactNode {
  if (names.length === 0) return null;
  return (
    <ul className="images" aria-label={text.images}>
      {[...new Set(names)].map((name, index) => (
        <li key={name}>
          <Thumbnail session={session} thread={thread} name={name} label={text.image(index + 1)} />
          {onRemove && <IconButton icon={X} label={text.remove(index + 1)} onClick={() => onRemove(name)} />}
        </li>
      ))}
    </ul>
  );
}

type ThumbnailProps = { session: string; thread?: string; name: string; label: string };

function Thumbnail({ session, thread, name, label }: ThumbnailProps): ReactNode {
  const { data: address, failure } = useEngineQuery("image/read", { session, thread, name });
  const [enlarged, setEnlarged] = useState(false);
  if (failure) return <ImageOff role="img" aria-label={text.missing} />;
  if (!address) return null;
  return (
    <>
      <button type="button" className="thumbnail" onClick={() => setEnlarged(true)}>
        <img src={address} alt={label} />
      </button>
      {enlarged && (
        <Dialog title={label} size="large" onClose={() => setEnlarged(false)}>
          <img className="enlarged" src={address} alt={label} />
        </Dialog>
      )}
    </>
  );
}
