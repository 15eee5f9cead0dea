import type { ReactNode } from "react";
import { useStore } from "../../store.ts";
import { goalDialog } from "../actions.ts";
import { GrantDialog } from "./GrantDialog.tsx";
import { NewGoalDialog } from "./NewGoalDialog.tsx";

export function GoalDialogs(): ReactNode {
  const open = useStore(goalDialog);
  // Creating a goal opens the grant dialog before the first dialog closes, and that close must not end the second.
  const close = (): void => goalDialog.update((now) => (now === open ? undefined : now));
  if (open?.kind === "new") return <NewGoalDialog from={open.session} onClose={close} />;
  return open && <GrantDialog goal={open.goal} onClose={close} />;
}
