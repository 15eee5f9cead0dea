import { listFiles } from "../workspace/index.ts";

const LISTING_LASTS_MS = 3000;
const LISTING_TIMEOUT_MS = 20_000;

/** The search behind `@`. One walk of the workspace serves the keys that are typed in quick succession. */
export function createFileSearch(): (workspace: string, query: string, limit: number) => Promise<string[]> {
  const listings = new Map<string, Promise<string[]>>();

  function listingOf(workspace: string): Promise<string[]> {
    const listing =
      listings.get(workspace) ??
      listFiles(workspace, AbortSignal.timeout(LISTING_TIMEOUT_MS)).finally(() => {
        setTimeout(() => listings.delete(workspace), LISTING_LASTS_MS).unref();
      });
    listings.set(workspace, listing);
    return listing;
  }

  return async (workspace, query, limit) => {
    const wanted = query.toLowerCase().replaceAll("\\", "/");
    const matches = (await listingOf(workspace)).flatMap((path) => {
      const rank = rankOf(path.toLowerCase(), wanted);
      return rank === undefined ? [] : [{ path, rank }];
    });
    matches.sort((a, b) => a.rank - b.rank || a.path.length - b.path.length);
    return matches.slice(0, limit).map(({ path }) => path);
  };
}

/** Lower is better. */
function rankOf(path: string, wanted: string): number | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name.startsWith(wanted)) return 0;
  if (name.includes(wanted)) return 1;
  if (path.includes(wanted)) return 2;
  return hasInOrder(path, wanted) ? 3 : undefined;
}

function hasInOrder(text: string, letters: string): boolean {
  let next = 0;
  for (const letter of letters) {
    next = text.indexOf(letter, next) + 1;
    if (next === 0) return false;
  }
  return true;
}
