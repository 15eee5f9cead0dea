import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { FileChange } from "../../protocol/index.ts";
import { baseName } from "../i18n/format.ts";
import { KEY_STEPS } from "../kit/keys.ts";
import { Literal } from "../kit/Literal.tsx";
import { ChangeMark, pathOf } from "./ChangeMark.tsx";
import { text } from "./strings.ts";

const ROW_PX = 28;

type FileListProps = { files: FileChange[]; chosen: FileChange; onChoose(path: string): void };

/** Only the rows in sight are drawn. */
export function FileList({ files, chosen, onChoose }: FileListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 10,
  });
  const place = files.indexOf(chosen);
  useEffect(() => list.scrollToIndex(place), [list, place]);
  // The list mounts again when the filter matches again, and must not take the focus from the filter's field.
  useEffect(() => {
    if (!document.activeElement?.closest(".changes-bar")) scroller.current?.focus();
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    const next = step && files[Math.max(0, Math.min(files.length - 1, place + step))];
    if (!next) return;
    event.preventDefault();
    onChoose(next.path);
  }

  return (
    <div
      ref={scroller}
      className="changes-files"
      role="tree"
      tabIndex={0}
      aria-label={text.files}
      aria-activedescendant={`changed-${place}`}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const file = files[index];
          if (!file) return null;
          const name = baseName(file.path);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
            <div
              key={file.path}
              id={`changed-${index}`}
              role="treeitem"
              className="list-row"
              tabIndex={-1}
              title={file.path}
              style={{ top: start }}
              aria-selected={index === place}
              aria-posinset={index + 1}
              aria-setsize={files.length}
              onClick={() => {
                scroller.current?.focus();
                onChoose(file.path);
              }}
            >
              <ChangeMark {...file} />
              <span className="truncate">
                <Literal>{pathOf({ ...file, path: name })}</Literal>
              </span>
              <span className="meta truncate spacer">{file.path.slice(0, -name.length - 1)}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}
