import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../kit/Button.tsx";
import { type CommandName, describeCommand, runCommand } from "./commands.ts";

type CommandButtonProps = { command: CommandName; icon: LucideIcon; pressed?: boolean };

export function CommandButton({ command, icon, pressed }: CommandButtonProps): ReactNode {
  return (
    <IconButton icon={icon} {...describeCommand(command)} aria-pressed={pressed} onClick={() => runCommand(command)} />
  );
}
