import { join, relative, sep } from "node:path";
import { pathEffects, reasonsOf, type WorkArea } from "../../policy/index.ts";
import { alwaysAsks, describeReason, Failure } from "../../protocol/index.ts";
import { isInside, resolvePath } from "../../system/index.ts";
import type { Tool } from "../tools/tool.ts";

/** The folder that a worker is to write under: relative to the workspace, with its links resolved once and for all. */
export function lockOutputDir(outputDir: string | undefined, scope: WorkArea): string {
  if (!outputDir) throw new Failure("bad_input", "A worker needs output_dir, the folder that it may write under.");
  const reason = reasonsOf(pathEffects(outputDir, "write", scope)).find(alwaysAsks);
  if (reason) {
    throw new Failure(
      "refused",
      `output_dir must be an ordinary folder in the workspace, but it ${describeReason(reason)}.`,
    );
  }
  return relative(scope.workdir, resolvePath(scope.workdir, outputDir)) || ".";
}

/** A file tool that refuses any path that does not really lie under `outputDir`. */
export function confined(tool: Tool, workdir: string, outputDir: string): Tool {
  function confine(args: unknown): object {
    const { path } = args as { path: string };
    const folder = join(workdir, outputDir);
    const real = resolvePath(workdir, inFolderCase(resolvePath(workdir, path), folder));
    if (!isInside(folder, real))
      throw new Failure(
        "refused",
        `Refused: ${path} is outside ${outputDir}, the only folder that you may write under.`,
      );
    return { ...(args as object), path: relative(workdir, real) };
  }

  return {
    ...tool,
    effect: (args, context) => tool.effect(confine(args), context),
    changes: (args, context) => tool.changes?.(confine(args), context) ?? [],
    run: (args, context) => tool.run(confine(args), context),
  };
}

/** `Out/a.md` means `out/a.md` on every system, not a second folder beside the first. */
function inFolderCase(path: string, folder: string): string {
  return path.toLowerCase().startsWith(`${folder}${sep}`.toLowerCase()) ? folder + path.slice(folder.length) : path;
}
