import type { SessionSummary } from "../../protocol/index.ts";
import { useList } from "../query/hooks.ts";

/** The sessions whose work came to rest unfinished, oldest first. */
export function useHalted(): SessionSummary[] {
  return useList("session/list")
    .filter(({ halt }) => halt)
    .reverse();
}

/** How many entries "Needs you" has. */
export function useNeededCount(): number {
  const halted = useList("session/list", (all) => all.filter(({ halt }) => halt).length);
  return useList("need/list", (all) => all.length) + halted;
}
