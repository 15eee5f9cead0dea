import { SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from "lucide-react";
import type { ReactNode } from "react";
import type { PathChange } from "../../protocol/index.ts";
import { changeNames, text } from "./strings.ts";

const ICONS = { added: SquarePlus, edited: SquareDot, deleted: SquareMinus };

export function ChangeMark({ change, renamed_from }: Pick<PathChange, "change" | "renamed_from">): ReactNode {
  const Icon = renamed_from ? SquareArrowRight : ICONS[change];
  return <Icon role="img" aria-label={renamed_from ? text.renamed : changeNames[change]} color="var(--muted)" />;
}

export function pathOf({ path, kind }: PathChange): string {
  return kind === "folder" ? `${path}/` : path;
}
