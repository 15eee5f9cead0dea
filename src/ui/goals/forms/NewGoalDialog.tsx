import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { RuntimeKind } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { showGoals } from "../../app/navigation.ts";
import { preferences } from "../../app/preferences.ts";
import { attempt } from "../../app/toasts.ts";
import { chooseFolder } from "../../folders/choose-folder.ts";
import { Button } from "../../kit/Button.tsx";
import { Field, Input } from "../../kit/Field.tsx";
import { Select } from "../../kit/Select.tsx";
import { getList, useEngineQuery, useList } from "../../query/hooks.ts";
import { RuntimeField } from "../../runtimes/RuntimeField.tsx";
import { parseCount } from "../../settings/numbers.ts";
import { showGrant } from "../actions.ts";
import { text as goalText } from "../strings.ts";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { itemsOf, useForm } from "./form.ts";
import { isDurationOrEmpty, NumberField, parseDuration } from "./NumberField.tsx";
import { text } from "./strings.ts";

/** With `from`, that session gives the folder and the todos. */
export function NewGoalDialog({ from, onClose }: { from?: string; onClose(): void }): ReactNode {
  // The demo's folder has only the scripted model.
  const folders = useList("workspace/list").filter(({ demo }) => !demo);
  const session = getList("session/list").find(({ id }) => id === (from ?? preferences.get().session));
  const folder = folders.find(({ path }) => path === session?.workspace) ?? folders.at(-1);
  const { typed, set, bind } = useForm({
    objective: (from && session?.title) || "",
    workspace: folder?.path ?? "",
    runtime: "builtin",
    parallel: "3",
    ...{ cost: "", todos: "", agents: "", minutes: "" },
  });
  const runtime = typed.runtime as RuntimeKind;
  const [ownCheck, setOwnCheck] = useState<string>();
  const workspace = (from && session?.workspace) || typed.workspace;
  const proposal = useEngineQuery("goal/propose_check", workspace ? { workspace } : undefined);
  const proposed = proposal.input?.workspace === workspace ? proposal.data?.check : undefined;
  const check = ownCheck ?? proposed ?? "";

  const parallel = parseCount(typed.parallel);

  async function browse(): Promise<void> {
    const chosen = await chooseFolder();
    if (chosen) set("workspace", chosen.path);
  }

  function create(): Promise<{ id: string }> {
    const common = { objective: typed.objective, check: check.trim() || undefined, parallel };
    if (from) return api["goal/from_session"]({ ...common, session: from });
    const agents = itemsOf(typed.agents, /[,，、]/);
    return api["goal/create"]({
      ...common,
      workspace: typed.workspace,
      runtime,
      agents: agents.length > 0 ? agents : undefined,
      check_minutes: parseDuration(typed.minutes),
      budget: { cost: parseDuration(typed.cost) },
      todos: itemsOf(typed.todos).map((line) => ({ text: line })),
    });
  }

  async function submit(): Promise<void> {
    const { id } = await create();
    showGoals(id);
    showGrant(id);
  }

  const valid =
    typed.objective.trim() !== "" &&
    parallel !== undefined &&
    Boolean(from ?? typed.workspace) &&
    isDurationOrEmpty(typed.minutes) &&
    isDurationOrEmpty(typed.cost);
  return (
    <FormDialog title={goalText.newGoal} action={text.create} valid={valid} onSubmit={submit} onClose={onClose}>
      <Field label={text.objective} hint={from && text.fromSession}>
        <Lines placeholder={text.objectiveExample} {...bind("objective")} />
      </Field>
      <Field label={text.check} hint={proposed && check === proposed ? text.proposedCheck : text.checkHint}>
        <Input
          className="mono"
          placeholder="npm test"
          value={check}
          onChange={(event) => setOwnCheck(event.target.value)}
        />
      </Field>
      <NumberField whole label={text.parallel} hint={text.parallelHint} {...bind("parallel")} />
      {!from && (
        <>
          <Field label={text.folder} hint={folders.length === 0 && text.noFolder}>
            <div className="goal-folder">
              <Select
                value={typed.workspace}
                options={folders.map(({ path }) => ({ value: path, label: path }))}
                onChange={(path) => set("workspace", path)}
              />
              <Button size="large" onClick={() => attempt(browse())}>
                {text.browse}
              </Button>
            </div>
          </Field>
          <details>
            <summary>
              <ChevronRight />
              {text.more}
            </summary>
            <div className="goal-form">
              <Field label={text.todos} hint={text.todosHint}>
                <Lines {...bind("todos")} />
              </Field>
              <div className="goal-form-row">
                <Field label={goalText.agents} hint={text.agentsHint}>
                  <Input placeholder="main" {...bind("agents")} />
                </Field>
                <NumberField label={text.checkMinutes} placeholder="10" {...bind("minutes")} />
              </div>
              <NumberField label={text.maxCost} hint={text.maxCostHint} placeholder={text.noLimit} {...bind("cost")} />
              <RuntimeField value={runtime} workspace={workspace} onChange={(kind) => set("runtime", kind)} />
            </div>
          </details>
        </>
      )}
    </FormDialog>
  );
}
