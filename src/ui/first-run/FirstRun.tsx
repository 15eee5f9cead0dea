import type { ReactNode } from "react";
import { describeCommand } from "../app/commands.ts";
import { chooseFolder } from "../folders/choose-folder.ts";
import { Button } from "../kit/Button.tsx";

/** Fills the window from when there is no workspace until `onDone`, which takes the session to show. */
export function FirstRun({ onDone }: { onDone(session?: string): void }): ReactNode {
  return <Button onClick={() => chooseFolder().then(() => onDone())}>{describeCommand("open_folder").label}</Button>;
}
