import {
  Ellipsis,
  FlaskConical,
  Gauge,
  PanelRight,
  Pencil,
  Play,
  ShieldCheck,
  Square,
  SquareTerminal,
  Trash2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { GoalStatus } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { Confirm } from "../kit/Dialog.tsx";
import { Menu, MenuItem } from "../kit/Menu.tsx";
import { showGrant, startGoal } from "./actions.ts";
import { BudgetDialog } from "./forms/BudgetDialog.tsx";
import { CheckDialog } from "./forms/CheckDialog.tsx";
import { ObjectiveDialog } from "./forms/ObjectiveDialog.tsx";
import { TestsDialog } from "./forms/TestsDialog.tsx";
import { Mark } from "./marks.tsx";
import { shownState, stateWords } from "./state-strings.ts";
import { text } from "./strings.ts";

type GoalHeaderProps = { status: GoalStatus; withConversation: boolean; onConversation(shown: boolean): void };

export function GoalHeader({ status, withConversation, onConversation }: GoalHeaderProps): ReactNode {
  return (
    <header className="header goal-header">
      <h1 className="truncate" title={status.objective}>
        {status.objective}
      </h1>
      <div className={status.state === "needs_you" ? "header-state tone-needs-you" : "header-state"}>
        <Mark of={shownState(status)} />
        <output>{stateWords(status)}</output>
      </div>
      <span className="spacer" />
      {status.state !== "finished" && <StartOrStop status={status} />}
      <GoalMenu status={status} />
      <IconButton
        icon={PanelRight}
        label={text.conversation}
        aria-pressed={withConversation}
        onClick={() => onConversation(!withConversation)}
      />
    </header>
  );
}

function StartOrStop({ status: { id: goal, state, attempts } }: { status: GoalStatus }): ReactNode {
  if (state === "ready" || state === "stopped") {
    return (
      <Button variant="primary" icon={Play} onClick={() => attempt(startGoal(goal))}>
        {attempts === 0 ? text.start : text.resume}
      </Button>
    );
  }
  return (
    <Button icon={Square} className="goal-stop" onClick={() => attempt(api["goal/stop"]({ goal }))}>
      {text.stop}
    </Button>
  );
}

function GoalMenu({ status }: { status: GoalStatus }): ReactNode {
  const [asking, setAsking] = useState<"tests" | "objective" | "budget" | "check" | "delete">();
  const close = (): void => setAsking(undefined);

  function remove(): void {
    close();
    void attempt(api["goal/delete"]({ goal: status.id }));
  }

  return (
    <>
      <Menu trigger={<Button variant="quiet" icon={Ellipsis} className="button-icon" aria-label={text.actions} />}>
        <MenuItem icon={Pencil} onClick={() => setAsking("objective")}>
          {text.changeObjective}
        </MenuItem>
        <MenuItem icon={Gauge} onClick={() => setAsking("budget")}>
          {text.changeBudget}
        </MenuItem>
        <MenuItem icon={SquareTerminal} onClick={() => setAsking("check")}>
          {text.changeCheck}
        </MenuItem>
        <MenuItem icon={FlaskConical} onClick={() => setAsking("tests")}>
          {text.changeTests}
        </MenuItem>
        <MenuItem icon={ShieldCheck} onClick={() => showGrant(status.id)}>
          {text.grant}
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={() => setAsking("delete")}>
          {text.delete}
        </MenuItem>
      </Menu>
      {asking === "objective" && <ObjectiveDialog status={status} onClose={close} />}
      {asking === "budget" && <BudgetDialog status={status} onClose={close} />}
      {asking === "check" && <CheckDialog status={status} onClose={close} />}
      {asking === "tests" && <TestsDialog status={status} onClose={close} />}
      {asking === "delete" && (
        <Confirm title={text.deleteTitle} action={text.delete} onConfirm={remove} onClose={close}>
          {text.deleteBody}
        </Confirm>
      )}
    </>
  );
}
