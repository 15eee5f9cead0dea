import { SquareDot, SquareMinus, SquarePlus } from "lucide-react";
import type { ReactNode } from "react";
import type { PathChange } from "../../protocol/changes.ts";
import { changeNames } from "./strings.ts";

const ICONS = { added: SquarePlus, edited: SquareDot, deleted: SquareMinus };

export function ChangeMark({ change }: Pick<PathChange, "change">): ReactNode {
  const Icon = ICONS[change];
  return <Icon role="img" aria-label={changeNames[change]} color="var(--muted)" />;
}

export function pathOf({ path, kind }: PathChange): string {
  return kind === "folder" ? `${path}/` : path;
}
