import type { Effect } from "../../protocol/index.ts";
import { t, worded } from "../../protocol/index.ts";
import { foldersDownTo, readFolderInstructions } from "../instructions.ts";
import { quoteInstructions } from "../prompt.ts";
import type { Turn } from "./turn.ts";

/** A turn looks into each folder once. */
const visited = new WeakMap<Turn, Set<string>>();

/**
 * Gives the model the `AGENTS.md` of each folder that its calls reached, unless it has been given that very text. It is
 * said in the conversation, so that the service's cache keeps hitting.
 */
export async function tellFolderRules(turn: Turn, effects: readonly Effect[]): Promise<void> {
  const { workdir, thread } = turn;
  const known = visited.get(turn) ?? new Set();
  visited.set(turn, known);
  for (const folder of effects.flatMap(({ path }) => (path ? foldersDownTo(path, workdir) : []))) {
    if (known.has(folder)) continue;
    known.add(folder);
    const found = await readFolderInstructions(folder, turn, turn.config);
    if (!found) continue;
    const text = quoteInstructions(found, workdir).toWellFormed();
    if (thread.history.some((said) => said.role === "user" && said.cause === "rules" && said.content.endsWith(text)))
      continue;
    if ("problem" in found)
      thread.emit({ type: "warning", ...worded(t("file.refused", { path: found.path, cause: found.problem })) });
    turn.note("rules", text);
  }
}
