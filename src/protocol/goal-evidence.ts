import type { PathChange } from "./changes.ts";
import type { ChangedFiles, EvidenceView, GoalSummary } from "./goals.ts";
import type { Api } from "./methods.ts";

const PAGE = 1000;

/** All of a goal's evidence, oldest first. Only what follows `known` is asked for. */
export async function readEvidence(api: Api, goal: string, known: EvidenceView[] = []): Promise<EvidenceView[]> {
  const page = await api["goal/evidence"]({ goal, after: known.at(-1)?.id, limit: PAGE });
  const all = page.length > 0 ? [...known, ...page] : known;
  return page.length === PAGE ? readEvidence(api, goal, all) : all;
}

/** What these attempts changed between them, oldest first. A failed one counts, since its work stays in the folder. */
export function changedInAll(attempts: EvidenceView[]): ChangedFiles {
  const net = new Map<string, PathChange["change"]>();
  for (const { path, change } of attempts.flatMap(({ changed }) => changed?.files ?? [])) {
    const earlier = net.get(path);
    if (earlier === "added" && change === "deleted") net.delete(path);
    else if (earlier === "deleted" && change === "added") net.set(path, "edited");
    else if (earlier !== "added") net.set(path, change);
  }
  return {
    files: [...net].map(([path, change]) => ({ path, change })).sort((a, b) => (a.path < b.path ? -1 : 1)),
    unlisted: attempts.reduce((sum, { changed }) => sum + (changed?.unlisted ?? 0), 0),
  };
}

/** Lists a rename as the file that went and the one that came. */
export function withoutRenames(changes: PathChange[]): ChangedFiles["files"] {
  return changes.flatMap(({ path, change, renamed_from }) => [
    ...(renamed_from ? [{ path: renamed_from, change: "deleted" as const }] : []),
    { path, change },
  ]);
}

/** Whether it tells of accepted work that the person has taken back since. */
export function wasUndone({ standing }: EvidenceView, { delivery }: GoalSummary): boolean {
  return delivery?.state === "undone" && (standing === "verified" || standing === "reviewed");
}
