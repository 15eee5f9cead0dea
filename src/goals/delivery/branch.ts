import { type Text, t } from "../../protocol/index.ts";
import { startOf } from "../../session/index.ts";
import { mergeSnapshots, writeBranch, writeNestedBranches } from "../../workspace/index.ts";
import { type Context, ownerOf } from "../context.ts";
import type { Work } from "../kernel/records.ts";
import { goalOf } from "../kernel/store.ts";

const SUBJECT_CHARS = 72;

type Step = { todo?: string; snapshot: string; message: string };

/** Writes the goal's work as a branch, with a commit for each todo, and gives its name. */
export async function writeTodoBranch(context: Context, id: string, { origin, tip, git }: Work): Promise<string> {
  const { store } = context;
  const owner = ownerOf(context, id);
  const steps: Step[] = [];
  const latest = (): string => steps.at(-1)?.snapshot ?? origin;
  for (const { candidate, todo = "" } of store.attempts.all(
    "goal = ? AND doc ->> 'landed' ORDER BY doc ->> 'evidence'",
    id,
  )) {
    if (!candidate || candidate.snapshot === candidate.onto) continue;
    // The person's edits may have joined the tip since, and they are no part of any todo.
    const { snapshot } = await mergeSnapshots(owner, {
      base: candidate.onto,
      ours: latest(),
      theirs: candidate.snapshot,
    });
    if (steps.at(-1)?.todo === todo) steps.pop();
    steps.push({
      todo,
      snapshot,
      message: messageOf(store.todos.first("goal = ? AND id = ?", id, todo)?.text ?? todo),
    });
  }
  if (latest() !== tip.snapshot)
    steps.push({ snapshot: tip.snapshot, message: messageOf(goalOf(store, id).objective) });
  return writeBranch(owner, { name: `longhaul/${id}`, commit: git?.head, base: origin, steps });
}

/** The branch of the commits that the agents made themselves, if they made any. */
export async function writeOwnCommits(context: Context, id: string, { tip }: Work): Promise<string | undefined> {
  return tip.commit && writeBranch(ownerOf(context, id), { name: `longhaul/${id}-commits`, commit: tip.commit });
}

/** The same in submodules and other nested repositories. Gives a note for each branch. */
export async function writeNestedCommits(context: Context, id: string): Promise<Text[]> {
  const branches = await writeNestedBranches(ownerOf(context, id), `longhaul/${id}-commits`);
  return branches.map((each) => t("delivery.nested_commits", each));
}

function messageOf(text: string): string {
  const subject = startOf(text.split("\n")[0] ?? "", SUBJECT_CHARS);
  return subject === text ? text : `${subject}\n\n${text}`;
}
