import { Columns2 } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Comparison, FileDiff, PathChange } from "../../protocol/index.ts";
import { prefer, preferences } from "../app/preferences.ts";
import { localized } from "../i18n/codes.ts";
import { formatCount } from "../i18n/format.ts";
import { IconButton } from "../kit/Button.tsx";
import { Literal } from "../kit/Literal.tsx";
import { useStore } from "../store.ts";
import { CommentedDiff } from "./CommentedDiff.tsx";
import { renamedPath } from "./Report.tsx";
import { changeNames, text } from "./strings.ts";
import "./review.css";

/** Two columns are offered from the first width, and are the default from the second. */
const [MIN_SPLIT_PX, WIDE_PX] = [520, 800];

type ReviewedFileProps = {
  /** The session or goal that gets the comments. */
  owner: string;
  file: PathChange & Comparison & Pick<FileDiff, "modes" | "hunks">;
  /** It ends the header, and `children` follow that. */
  action?: ReactNode;
  children?: ReactNode;
  renderAction?(hunk: number): ReactNode;
};

/** One changed file of a session or a goal, in whichever way its kind can be shown. */
export function ReviewedFile({ owner, file, action, children, renderAction }: ReviewedFileProps): ReactNode {
  const box = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(box.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    measure();
    return () => observer.disconnect();
  }, []);

  const hasLines = file.added + file.removed > 0;
  // A file that was added or deleted has only one side.
  const canSplit = hasLines && file.text !== undefined && width >= MIN_SPLIT_PX;
  const preferred = useStore(preferences, ({ layout }) => layout.sideBySide);
  const split = canSplit && Boolean(preferred ?? width >= WIDE_PX);
  const undone = file.hunks?.flatMap(({ undone_by }, index) => (undone_by ? index : []));
  const remark = remarkOn(file);
  return (
    <section ref={box} className="reviewed-file" aria-label={file.path}>
      <header>
        <h2 className="mono">
          <Literal>{renamedPath(file)}</Literal>
        </h2>
        <span className="meta spacer">
          {file.renamed_from ? text.renamed : changeNames[file.change]}
          {hasLines && ` +${formatCount(file.added)} −${formatCount(file.removed)}`}
        </span>
        <div className="reviewed-actions">
          {canSplit && (
            <IconButton
              icon={Columns2}
              label={text.sideBySide}
              aria-pressed={split}
              onClick={() => prefer({ layout: { sideBySide: !split } })}
            />
          )}
          {action}
        </div>
      </header>
      {children}
      {file.modes && <p className="meta">{text.modes(...file.modes)}</p>}
      {file.unreadable && <p role="alert">{localized(file.unreadable)}</p>}
      {remark && <p className="meta">{remark}</p>}
      {file.images && (
        <div className="compared-images">
          {file.images.before && <Version label={text.before} address={file.images.before} />}
          {file.images.after && <Version label={text.after} address={file.images.after} />}
        </div>
      )}
      {hasLines && width > 0 && (
        <CommentedDiff owner={owner} file={file} split={split} faded={undone} renderAction={renderAction} />
      )}
    </section>
  );
}

function remarkOn({
  diff,
  added,
  removed,
  document,
  images,
  unreadable,
  ...file
}: ReviewedFileProps["file"]): string | undefined {
  if (diff === undefined) return images || unreadable ? undefined : text.noLines;
  if (added + removed > 0) return document && text.byText;
  if (file.change !== "edited" || file.modes || file.renamed_from) return undefined;
  return document ? text.sameText : text.sameLines;
}

function Version({ label, address }: { label: string; address: string }): ReactNode {
  const [size, setSize] = useState("");
  const [broken, setBroken] = useState<string>();
  return (
    <figure>
      <figcaption className="meta">{broken === address ? `${label} · ${text.badImage}` : `${label}${size}`}</figcaption>
      <img
        src={address}
        alt={label}
        hidden={broken === address}
        onLoad={({ currentTarget: image }) => setSize(` · ${image.naturalWidth} × ${image.naturalHeight}`)}
        onError={() => setBroken(address)}
      />
    </figure>
  );
}
