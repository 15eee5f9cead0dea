import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { McpServerStatus, WorkspaceMcpList } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { preferences } from "../../app/preferences.ts";
import { baseName } from "../../i18n/format.ts";
import { Button } from "../../kit/Button.tsx";
import { Confirm } from "../../kit/Dialog.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { invalidate } from "../../query/cache.ts";
import { useEngineQuery, useList } from "../../query/hooks.ts";
import { useStore } from "../../store.ts";
import { type Edited, ServerForm } from "./ServerForm.tsx";
import { ServerRow } from "./ServerRow.tsx";
import { text } from "./strings.ts";
import "../reach.css";

/** Does the work, and then reads the lists again. */
type Change = (work: () => Promise<void>) => void;

export function McpPage(): ReactNode {
  const chosen = useStore(preferences, ({ session }) => session);
  const workspace = useList("session/list", (all) => (all.find(({ id }) => id === chosen) ?? all[0])?.workspace);
  const [edited, setEdited] = useState<Edited>();
  const { data: view, failure: loadFailure } = useEngineQuery("mcp/status", { workspace });
  const { failure = loadFailure, run } = useAction();

  function refresh(): void {
    setEdited(undefined);
    invalidate("mcp/status");
  }

  const change: Change = (work) => void run(() => work().finally(refresh));
  const from = (source: string): McpServerStatus[] => view?.servers.filter((server) => server.source === source) ?? [];

  if (edited) return <ServerForm {...edited} onDone={refresh} />;
  return (
    <>
      {failure && <Problem failure={failure} />}
      {view?.problems.map((message, index) => (
        <Problem key={message} failure={{ code: "bad_config", message, i18n: view.i18n?.[index] }} />
      ))}
      <section className="mcp-section">
        <div className="mcp-heading">
          <h3 className="spacer">{text.yours}</h3>
          <Button icon={Plus} onClick={() => setEdited({ name: "", entry: {} })}>
            {text.add}
          </Button>
        </div>
        <p className="meta">{text.about}</p>
        <ul>
          {from("user").map((server) => (
            <ServerRow key={server.name} server={server} workspace={workspace}>
              <OwnActions
                name={server.name}
                entry={view?.entries[server.name] ?? {}}
                change={change}
                onEdit={setEdited}
              />
            </ServerRow>
          ))}
        </ul>
      </section>
      {workspace && view?.list && (
        <WorkspaceList workspace={workspace} list={view.list} servers={from("workspace")} change={change} />
      )}
    </>
  );
}

function OwnActions({
  name,
  entry,
  change,
  onEdit,
}: Edited & { change: Change; onEdit(edited: Edited): void }): ReactNode {
  const [removing, setRemoving] = useState(false);
  const toggled = { ...entry, disabled: !entry.disabled };

  function remove(): void {
    setRemoving(false);
    change(() => api["mcp/remove"]({ name }));
  }

  return (
    <>
      <Button variant="quiet" onClick={() => change(() => api["mcp/save"]({ name, entry: toggled, replace: true }))}>
        {entry.disabled ? text.turnOn : text.turnOff}
      </Button>
      <Button variant="quiet" onClick={() => onEdit({ name, entry })}>
        {text.edit}
      </Button>
      <Button variant="quiet" onClick={() => setRemoving(true)}>
        {text.remove}
      </Button>
      {removing && (
        <Confirm
          title={text.removeTitle(name)}
          action={text.remove}
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          {text.removeBody}
        </Confirm>
      )}
    </>
  );
}

type WorkspaceListProps = { workspace: string; list: WorkspaceMcpList; servers: McpServerStatus[]; change: Change };

/** The whole file shows, because a variable or a folder can change what a command does. */
function WorkspaceList({ workspace, list, servers, change }: WorkspaceListProps): ReactNode {
  const digest = list.trusted ? null : list.digest;
  return (
    <section className="mcp-section">
      <h3>{text.workspace(baseName(workspace))}</h3>
      <p className="meta">{list.trusted ? text.trusted : text.review}</p>
      <ul>
        {servers.map((server) => (
          <ServerRow key={server.name} server={server} workspace={workspace} />
        ))}
      </ul>
      <p className="meta">{list.path}</p>
      <pre className="output">
        <Literal>{list.text.trim().replaceAll("\r\n", "\n")}</Literal>
      </pre>
      <Button onClick={() => change(() => api["mcp/trust"]({ workspace, digest }))}>
        {list.trusted ? text.distrust : text.trust}
      </Button>
    </section>
  );
}
