import { Ellipsis, Folder, FolderMinus, FolderOpen, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Workspace } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { preferences } from "../app/preferences.ts";
import { attempt } from "../app/toasts.ts";
import { localized } from "../i18n/codes.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { Menu, MenuItem } from "../kit/Menu.tsx";
import { useList } from "../query/hooks.ts";
import { newSession } from "../session/actions.ts";
import { useStore } from "../store.ts";
import { SessionItem } from "./SessionItem.tsx";
import { text } from "./strings.ts";

const SHOWN_AT_FIRST = 12;
const SHOWN_MORE = 50;

export function WorkspaceGroup({ workspace }: { workspace: Workspace }): ReactNode {
  const { path, name, demo, problem } = workspace;
  const own = useList("session/list").filter((session) => session.workspace === path);
  const current = useStore(preferences, (chosen) => chosen.session);
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  const open = limit > 0;
  // Folding never hides a session that is at work or wants attention.
  const shown = own.filter(
    ({ id, status, halt }, index) => index < limit || halt || status !== "idle" || id === current,
  );
  const more = Math.min(own.length - shown.length, SHOWN_MORE);

  return (
    <section className="workspace" aria-label={name}>
      <div className="side-row">
        <button
          type="button"
          className="side-main workspace-name"
          title={path}
          aria-expanded={open}
          onClick={() => setLimit(open ? 0 : SHOWN_AT_FIRST)}
        >
          {open ? <FolderOpen /> : <Folder />}
          <span className="truncate spacer">{name}</span>
          {demo && <span className="meta side-detail">{text.demo}</span>}
        </button>
        <div className="side-actions">
          <IconButton icon={Plus} label={text.newIn(name)} onClick={() => newSession(path)} />
          <Menu
            trigger={<Button variant="quiet" icon={Ellipsis} className="button-icon" aria-label={text.actions(name)} />}
          >
            <MenuItem icon={FolderMinus} onClick={() => attempt(api["workspace/remove"]({ path }))}>
              {text.remove}
            </MenuItem>
          </Menu>
        </div>
      </div>
      {problem && (
        <p className="meta tone-failed workspace-problem">{localized({ message: problem, i18n: workspace.i18n })}</p>
      )}
      <ul>
        {shown.map((session) => (
          <SessionItem key={session.id} session={session} />
        ))}
      </ul>
      {open && more > 0 && (
        <button type="button" className="side-main meta workspace-more" onClick={() => setLimit(limit + SHOWN_MORE)}>
          {text.more(more)}
        </button>
      )}
    </section>
  );
}
