import { Download, Ellipsis, Pencil, Target, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { describeCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { newGoal } from "../goals/actions.ts";
import { text as goalText } from "../goals/strings.ts";
import { Button } from "../kit/Button.tsx";
import { Confirm, Dialog } from "../kit/Dialog.tsx";
import { Input } from "../kit/Field.tsx";
import { pressed } from "../kit/keys.ts";
import { Menu, MenuItem } from "../kit/Menu.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { exportSession, titleOf } from "./actions.ts";
import { text } from "./strings.ts";

export function SessionMenu({ session }: { session: SessionSummary }): ReactNode {
  const [asking, setAsking] = useState<"rename" | "delete">();
  const close = (): void => setAsking(undefined);

  const { data: goal } = useEngineQuery("goal/of_session", asking === "delete" ? { session: session.id } : undefined);

  function remove(): void {
    close();
    void attempt(api["session/delete"]({ session: session.id }));
  }

  return (
    <>
      <Menu
        trigger={
          <Button variant="quiet" icon={Ellipsis} className="button-icon" aria-label={text.actions(titleOf(session))} />
        }
      >
        <MenuItem icon={Pencil} onClick={() => setAsking("rename")}>
          {text.rename}
        </MenuItem>
        <MenuItem icon={Download} onClick={() => exportSession(session.id)}>
          {describeCommand("export_session").label}
        </MenuItem>
        <MenuItem icon={Target} onClick={() => newGoal(session.id)}>
          {goalText.fromSession}
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={() => setAsking("delete")}>
          {text.delete}
        </MenuItem>
      </Menu>
      {asking === "rename" && <Rename session={session} onClose={close} />}
      {asking === "delete" && (
        <Confirm title={text.deleteTitle} action={text.delete} onConfirm={remove} onClose={close}>
          {text.deleteBody(titleOf(session))}
          {goal && <span className="tone-needs-you"> {text.deleteAgents(goal.objective.slice(0, 80))}</span>}
        </Confirm>
      )}
    </>
  );
}

function Rename({ session, onClose }: { session: SessionSummary; onClose(): void }): ReactNode {
  const [title, setTitle] = useState(session.title);

  function save(): void {
    if (title.trim()) void attempt(api["session/rename"]({ session: session.id, title }).then(onClose));
  }

  const actions = (
    <Button variant="primary" size="large" disabled={!title.trim()} onClick={save}>
      {text.rename}
    </Button>
  );
  return (
    <Dialog title={text.rename} actions={actions} onClose={onClose}>
      <Input
        aria-label={text.title}
        maxLength={200}
        value={title}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTitle(event.target.value)}
        onKeyDown={(event) => pressed(event, "Enter") && save()}
      />
    </Dialog>
  );
}
