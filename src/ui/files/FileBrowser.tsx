import { ChevronRight, File, FileCode, FileImage, FileSpreadsheet, FileText, type LucideIcon } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { showFile } from "../app/navigation.ts";
import { localized } from "../i18n/codes.ts";
import { baseName } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { isComposing, KEY_STEPS } from "../kit/keys.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { createStore, perKey, useStore } from "../store.ts";
import { useLive } from "./live.ts";
import { text } from "./strings.ts";
import "../kit/forms.css";

const MAX_MADE = 50;

const ICONS: [RegExp, LucideIcon][] = [
  [/\.(png|jpe?g|gif|webp|avif|bmp|tiff?|heic|svg)$/i, FileImage],
  [/\.(xlsx|xlsm|csv|tsv)$/i, FileSpreadsheet],
  [/\.(md|txt|pdf|docx|pptx)$/i, FileText],
  [/\.([cm]?[jt]sx?|py|ipynb|go|rs|java|c|h|cpp|cs|rb|php|sh|html?|css|json|ya?ml|toml|sql)$/i, FileCode],
];

/** Where the person is in each session's files. `last` is the key of the row that they last opened. */
const browsing = perKey(() => createStore<{ query: string; open: string[]; last?: string }>({ query: "", open: [] }));

/** A search by name, what the session made, and the tree of its folder. The arrow keys go through all three. */
export function FileBrowser({ session: { id: session } }: { session: SessionSummary }): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const query = useStore(browsing(session), (state) => state.query);
  const search = (query: string): void => browsing(session).update((state) => ({ ...state, query, last: undefined }));
  useEffect(() => field.current?.focus(), []);

  function onKeyDown(event: KeyboardEvent): void {
    const rows = [...(list.current?.querySelectorAll<HTMLElement>("[role=treeitem]") ?? [])];
    const at = rows.indexOf(event.target as HTMLElement);
    const step = at >= 0 || event.key === "ArrowDown" ? KEY_STEPS[event.key] : undefined;
    if (isComposing(event)) return;
    if (step)
      (at === 0 && step === -1 ? field.current : rows[Math.max(0, Math.min(rows.length - 1, at + step))])?.focus();
    else if (event.key === "Enter" && at < 0 && query) rows[0]?.click();
    else if (event.key === "Escape" && at < 0 && query) search("");
    else return;
    event.preventDefault();
  }

  return (
    <>
      <input
        ref={field}
        type="search"
        className="input files-search"
        aria-label={text.search}
        placeholder={text.search}
        value={query}
        onChange={({ target }) => search(target.value)}
        onKeyDown={onKeyDown}
      />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the rows inside it */}
      <div ref={list} className="files-list" onKeyDown={onKeyDown}>
        {query.trim() ? (
          <Matches session={session} query={query.trim()} onClear={() => search("")} />
        ) : (
          <All session={session} />
        )}
      </div>
    </>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <>
      <h3 className="meta">{title}</h3>
      {/* The tree is one stop for Tab, and hands the focus to its first row. */}
      <div
        role="tree"
        aria-label={title}
        tabIndex={0}
        onFocus={({ target, currentTarget, relatedTarget }) => {
          if (target === currentTarget && !currentTarget.contains(relatedTarget))
            target.querySelector("button")?.focus();
        }}
      >
        {children}
      </div>
    </>
  );
}

function Matches({ session, query, onClear }: { session: string; query: string; onClear(): void }): ReactNode {
  const { data: paths } = useEngineQuery("files/search", { session, query });
  if (paths?.length === 0)
    return <Empty action={<Button onClick={onClear}>{text.clear}</Button>}>{text.noMatches}</Empty>;
  return (
    <Group title={text.matches}>
      {paths?.map((path) => (
        <FileRow key={path} session={session} path={path} />
      ))}
    </Group>
  );
}

function All({ session }: { session: string }): ReactNode {
  const { data: changes } = useEngineQuery("changes/list", { session });
  const place = useLive("files/list", { session, path: "" }).data?.place;
  const made = changes?.total.filter(({ kind, change }) => kind !== "folder" && change !== "deleted") ?? [];
  return (
    <>
      {place === "put_away" && <p className="files-remark meta">{text.putAway}</p>}
      {made.length > 0 && (
        <Group title={text.made}>
          {made.slice(0, MAX_MADE).map(({ path, change }) => (
            <FileRow key={path} session={session} path={path} note={change === "added" ? text.added : text.edited} />
          ))}
          {made.length > MAX_MADE && <p className="files-remark meta">{text.more(made.length - MAX_MADE)}</p>}
        </Group>
      )}
      <Group title={place === "copy" ? text.copy : text.workspace}>
        <Entries session={session} path="" level={1} />
      </Group>
    </>
  );
}

type RowProps = { session: string; path: string; level: number };

function indent(level = 1): CSSProperties {
  return { paddingLeft: 8 + (level - 1) * 16 };
}

function Entries({ session, path, level }: RowProps): ReactNode {
  const { data, failure } = useLive("files/list", { session, path });
  const remark = failure
    ? localized(failure)
    : data?.more
      ? text.more(data.more)
      : data?.entries.length === 0 && text.emptyFolder;
  return (
    <>
      {data?.entries.map(({ name, isFolder }) => {
        const Row = isFolder ? FolderRow : FileRow;
        return <Row key={name} session={session} path={path ? `${path}/${name}` : name} level={level} />;
      })}
      {remark && (
        <p className="files-remark meta" style={indent(level)}>
          {remark}
        </p>
      )}
    </>
  );
}

function FolderRow({ session, path, level }: RowProps): ReactNode {
  const isOpen = useStore(browsing(session), ({ open }) => open.includes(path));

  function toggle(): void {
    browsing(session).update(({ query, open }) => ({
      query,
      open: isOpen ? open.filter((each) => each !== path) : [...open, path],
    }));
  }

  return (
    <>
      <button
        type="button"
        role="treeitem"
        className="list-row"
        style={indent(level)}
        tabIndex={-1}
        aria-level={level}
        aria-expanded={isOpen}
        onClick={toggle}
        onKeyDown={({ key }) => key === (isOpen ? "ArrowLeft" : "ArrowRight") && toggle()}
      >
        <ChevronRight />
        <span className="truncate">{baseName(path)}</span>
      </button>
      {isOpen && <Entries session={session} path={path} level={level + 1} />}
    </>
  );
}

/** Without a `level` it stands in a flat list, and names its folder. */
function FileRow({
  session,
  path,
  level,
  note,
}: Omit<RowProps, "level"> & { level?: number; note?: string }): ReactNode {
  const row = useRef<HTMLButtonElement>(null);
  const key = `${level}:${path}`;
  const Icon = ICONS.find(([names]) => names.test(path))?.[1] ?? File;
  const name = baseName(path);

  // Coming back from a file, the focus returns to its row. The search field takes it first.
  useEffect(() => {
    if (browsing(session).get().last === key) queueMicrotask(() => row.current?.focus());
  }, [session, key]);

  function open(): void {
    browsing(session).update((state) => ({ ...state, last: key }));
    showFile({ path });
  }

  return (
    <button
      ref={row}
      type="button"
      role="treeitem"
      className="list-row"
      style={indent(level)}
      tabIndex={-1}
      title={path}
      aria-level={level}
      onClick={open}
    >
      <Icon />
      <span className="truncate">{name}</span>
      <span className="truncate meta spacer">{!level && path.slice(0, -name.length - 1)}</span>
      {note && <span className="meta">{note}</span>}
    </button>
  );
}
