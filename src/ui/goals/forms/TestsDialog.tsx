import { type ComponentProps, type ReactNode, useState } from "react";
import type { GoalStatus } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { Field } from "../../kit/Field.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { text as goalText } from "../strings.ts";
import { FormDialog, Lines } from "./FormDialog.tsx";
import { itemsOf } from "./form.ts";
import { text } from "./strings.ts";

export function TestsDialog({ status, onClose }: { status: GoalStatus; onClose(): void }): ReactNode {
  const { id: goal, tests } = status;
  const { data: terms } = useEngineQuery("goal/terms", { goal });
  const [typed, setTyped] = useState(tests.join("\n"));
  return (
    <FormDialog
      title={goalText.changeTests}
      action={text.save}
      onSubmit={() => saveTests(goal, tests, typed)}
      onClose={onClose}
    >
      <TestsField scripts={terms?.scripts ?? []} value={typed} onChange={(event) => setTyped(event.target.value)} />
    </FormDialog>
  );
}

export function TestsField({ scripts, ...lines }: ComponentProps<"textarea"> & { scripts: string[] }): ReactNode {
  const hint = [text.testsHint, scripts.length > 0 && text.scripts(scripts.slice(0, 10))].filter(Boolean).join(" ");
  return (
    <Field label={text.tests} hint={hint}>
      <Lines className="mono" {...lines} />
    </Field>
  );
}

/** An emptied list goes back to the usual one. */
export async function saveTests(goal: string, before: string[], typed: string): Promise<void> {
  const tests = itemsOf(typed);
  if (tests.join("\n") !== before.join("\n"))
    await api["goal/set_tests"]({ goal, tests: tests.length > 0 ? tests : null });
}
