import { FolderPlus, Hand, Keyboard, PanelLeft, Search, Settings, SquarePen, Target } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { CommandButton } from "../app/CommandButton.tsx";
import { describeCommand, runCommand, useCommand } from "../app/commands.ts";
import { focusContent, useFocusReturn } from "../app/focus.ts";
import { view } from "../app/navigation.ts";
import { prefer, preferences } from "../app/preferences.ts";
import { SidebarGoals } from "../goals/SidebarGoals.tsx";
import { pressed } from "../kit/keys.ts";
import { useList } from "../query/hooks.ts";
import { useNeededCount } from "../session/halted.ts";
import { useStore } from "../store.ts";
import { SearchResults } from "./SearchResults.tsx";
import { text } from "./strings.ts";
import { WorkspaceGroup } from "./WorkspaceGroup.tsx";
import "./sidebar.css";

/** In a narrow window the sidebar is a strip of icons, and opens over the content until the person chooses something. */
export function Sidebar({ fits }: { fits: boolean }): ReactNode {
  const folded = useStore(preferences, ({ layout }) => layout.sidebarFolded === true);
  const [peeking, setPeeking] = useState(false);
  const [searchesAsked, setSearchesAsked] = useState(0);
  const docked = fits && !folded;
  useEffect(() => view.subscribe(() => setPeeking(false)), []);

  useCommand("toggle_sidebar", () => {
    setSearchesAsked(0);
    if (fits && !peeking) prefer({ layout: { sidebarFolded: !folded } });
    else setPeeking(!peeking);
  });
  useCommand("search_sessions", () => {
    setPeeking(!docked);
    setSearchesAsked(searchesAsked + 1);
  });

  if (docked) return <Panel searchesAsked={searchesAsked} />;
  return (
    <>
      <Rail />
      {peeking && (
        <div className="sidebar-over">
          <button
            type="button"
            className="scrim"
            aria-label={describeCommand("toggle_sidebar").label}
            onClick={() => setPeeking(false)}
          />
          <Panel searchesAsked={searchesAsked} onEscape={() => setPeeking(false)} />
        </div>
      )}
    </>
  );
}

function Rail(): ReactNode {
  const needed = useNeededCount() > 0;
  return (
    <nav className="sidebar-rail" aria-label={text.sessions} data-pane>
      <CommandButton command="toggle_sidebar" icon={PanelLeft} />
      <CommandButton command="new_session" icon={SquarePen} />
      <CommandButton command="search_sessions" icon={Search} />
      <CommandButton command="goals" icon={Target} />
      {needed && (
        <span className="sidebar-needed">
          <CommandButton command="next_need" icon={Hand} />
        </span>
      )}
      <span className="spacer" />
      <CommandButton command="settings" icon={Settings} />
    </nav>
  );
}

function Panel({ searchesAsked, onEscape }: { searchesAsked: number; onEscape?(): void }): ReactNode {
  const all = useList("workspace/list");
  const [query, setQuery] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const panel = useRef<HTMLElement>(null);
  useFocusReturn(panel);
  const floating = onEscape !== undefined;
  const searchLabel = describeCommand("search_sessions").label;

  useEffect(() => {
    if (searchesAsked > 0 || floating) field.current?.select();
  }, [searchesAsked, floating]);

  function leave(): void {
    if (query) setQuery("");
    else if (floating) onEscape();
    else focusContent();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .sidebar-list .side-main")];
    const at = rows.indexOf(event.target as HTMLElement);
    const inField = event.target === field.current;
    if (pressed(event, "Escape") && (floating || inField)) leave();
    else if (pressed(event, "Enter") && inField && query.trim()) rows[1]?.click();
    else if (pressed(event, "ArrowDown") && at >= 0) rows[at + 1]?.focus();
    else if (pressed(event, "ArrowUp") && at >= 0) rows[at - 1]?.focus();
    else return;
    event.preventDefault();
  }

  return (
    <nav ref={panel} className="sidebar" aria-label={text.sessions} onKeyDown={onKeyDown} data-pane>
      <header>
        <strong className="spacer">Longhaul</strong>
        <CommandButton command="toggle_sidebar" icon={PanelLeft} />
      </header>
      <button type="button" className="side-main" onClick={() => runCommand("new_session")}>
        <SquarePen />
        {describeCommand("new_session").label}
      </button>
      <label className="side-main sidebar-search">
        <Search />
        <input
          ref={field}
          aria-label={searchLabel}
          placeholder={searchLabel}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </label>
      <div className="sidebar-list">
        {!query.trim() && <SidebarGoals />}
        {query.trim() ? (
          <SearchResults query={query} onClear={() => setQuery("")} />
        ) : (
          all.map((workspace) => <WorkspaceGroup key={workspace.path} workspace={workspace} />)
        )}
      </div>
      <footer>
        <button type="button" className="side-main" onClick={() => runCommand("open_folder")}>
          <FolderPlus />
          {describeCommand("open_folder").label}
        </button>
        <CommandButton command="keys" icon={Keyboard} />
        <CommandButton command="settings" icon={Settings} />
      </footer>
    </nav>
  );
}
