import { isInAdded, type Key } from "../snapshots/names.ts";
import { isByProduct, type Transition } from "../snapshots/state.ts";
import { git } from "./git.ts";

const OUTPUT_FOLDER =
  /(^|\/)(dist|build|out|target|bin|obj|coverage|htmlcov|_build|_site|\.cache|[^/]+\.egg-info)(\/|$)/;
const OUTPUT_FILE = /\.(o|obj|a|so|dll|exe|class|pyc|map|log|tsbuildinfo|coverage|eslintcache)$/;

/** The changes that are a build's: named like its output, and ignored by git. An ignored `.env` is still the person's. */
export async function buildOutputIn(workspace: string, changes: readonly Transition[]): Promise<Set<Key>> {
  const byProducts = changes.filter(isByProduct).map(({ key }) => key);
  const likely = changes.filter(({ key }) => !isInAdded(key) && (OUTPUT_FOLDER.test(key) || OUTPUT_FILE.test(key)));
  const input = likely.map(({ key }) => `./${key}\0`).join("");
  // It fails where nothing is ignored, and where there is no repository.
  const ignored = input && (await git(workspace, ["check-ignore", "-z", "--stdin"], { input }).catch(() => ""));
  return new Set([...byProducts, ...ignored.split("\0").map((path) => path.slice("./".length))]);
}
