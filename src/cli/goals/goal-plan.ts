import type { Api, GateView } from "../../protocol/index.ts";
import { confirm } from "../ask.ts";
import { hasTerminal, printable, tell } from "../terminal.ts";

/** The project's own tests, unless the person says no. With nobody to ask, the grant is still to come. */
export async function proposeCheck(api: Api, yes: boolean | undefined): Promise<string | undefined> {
  const { check } = await api["goal/propose_check"]({ workspace: process.cwd() });
  if (!check) return undefined;
  tell(`No check was given. This project's tests run with: ${check}   (for another: --check; for none: --no-check)`);
  return yes || !hasTerminal() || (await confirm("Use that as the check?", "yes")) ? check : undefined;
}

/** Shows a plan at the terminal, and asks about each proposed check and then the whole. False if it still waits. */
export async function askAboutPlan(api: Api, { id: gate, goal, text, steps = [] }: GateView): Promise<boolean> {
  tell(printable(`\n${text}\n${await api["gate/detail"]({ gate })}`));
  const { todos } = await api["goal/status"]({ goal });
  const unwanted: string[] = [];
  for (const { id, proposed_check } of todos.filter(({ id }) => steps.includes(id))) {
    if (proposed_check && !(await confirm(printable(`Accept the check for ${id}, ${proposed_check} ?`), "yes")))
      unwanted.push(id);
  }
  if (!(await confirm("Start on this plan? After a no you can edit it."))) return false;
  for (const todo of unwanted) await api["todo/decline_check"]({ goal, todo });
  await api["gate/resolve"]({ gate, approve: true });
  return true;
}
