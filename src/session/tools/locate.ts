import { resolve } from "node:path";
import { isInside, onDisk, resolvePath, shownFolder } from "../../system/index.ts";
import { withHome, withRealNames } from "../../workspace/index.ts";
import type { ToolContext } from "./tool.ts";

const MAX_LINKS = 40;

/**
 * The file that the model means: in the home folder for `~`, under a name that only looks like the given one, and in
 * the same /tmp as the session's commands see, which `isMoved` tells.
 */
export async function meantPath(
  given: string,
  context: ToolContext,
  note: (text: string) => void,
  followsLinks = true,
): Promise<{ path: string; isMoved: boolean }> {
  const links = followsLinks ? MAX_LINKS : 0;
  const named = withHome(given);
  const own = await inTemporary(named, context, links);
  const meant = await withRealNames(context.workdir, own ?? named);
  const isGuess = meant !== (own ?? named);
  if (isGuess) note(await describeGuess(context.temporary.shown(meant)));

  const linked = isGuess ? await inTemporary(meant, context, links) : undefined;
  return { path: linked ?? meant, isMoved: Boolean(linked ?? own) };
}

async function describeGuess(path: string): Promise<string> {
  const { spelledOut } = await import("../../workspace/index.ts");
  return `The path was taken as ${spelledOut(path)}, which is how the name is spelled on disk.`;
}

/** A link that a command made to /tmp means the session's own too, wherever the link lies. */
async function inTemporary(path: string, context: ToolContext, linksLeft: number): Promise<string | undefined> {
  const { workdir, temporary } = context;
  const named = onDisk(workdir, resolve(shownFolder(workdir), path));
  const own = isInside(workdir, named) ? undefined : await temporary.locate(named);
  if (linksLeft === 0) return own;
  const target = resolvePath(workdir, own ?? path);
  return (target !== (own ?? named) && (await inTemporary(target, context, linksLeft - 1))) || own;
}
