import type { FolderChange } from "../../protocol/index.ts";
import { confirm } from "../ask.ts";
import { callEngine, withEngine } from "../engine.ts";
import { EXIT } from "../exit.ts";
import { type Output, print, printable, tell } from "../terminal.ts";

type Options = Output & { yes?: boolean };

const WORDS = {
  apply: {
    nothing: "There is nothing to apply.",
    conflict: (goal: string) => `stays as you have it; the goal's version goes beside it as *.${goal}`,
    done: "Applied.",
  },
  undo: {
    nothing: "Nothing of this goal's is in the folder.",
    conflict: () => "stays, since someone else has changed it too",
    done: "Undone.",
  },
};

export async function diff(output: Output, goal: string): Promise<number> {
  const [encoded, files] = await callEngine((api) =>
    Promise.all([api["goal/diff"]({ goal }), api["goal/changes"]({ goal })]),
  );
  const patch = Buffer.from(encoded, "base64");
  if (output.json) return print(output, { files, patch: patch.toString() }, "");
  // A file or a pipe gets the exact bytes, and a terminal nothing that it would act on.
  await new Promise((resolve) =>
    process.stdout.write(process.stdout.isTTY ? printable(patch.toString()) : patch, resolve),
  );
  if (files.length === 0) tell("The goal has no accepted change.");
  return EXIT.done;
}

export function apply(options: Options, goal: string): Promise<number> {
  return changeFolder("apply", options, goal);
}

export function undo(options: Options, goal: string): Promise<number> {
  return changeFolder("undo", options, goal);
}

async function changeFolder(verb: keyof typeof WORDS, options: Options, goal: string): Promise<number> {
  const { nothing, conflict, done } = WORDS[verb];
  const call = (preview: boolean): Promise<FolderChange> =>
    withEngine(({ api }) => api[`goal/${verb}`]({ goal, preview }), { serves: !preview });
  const linesOf = ({ changed, conflicts }: FolderChange): string[] =>
    [
      ...changed.map(({ path, change, renamed_from }) =>
        renamed_from ? `  renamed  ${renamed_from} -> ${path}` : `  ${change.padEnd(7)}  ${path}`,
      ),
      ...conflicts.map((path) => `  conflict ${path} ${conflict(goal)}`),
    ].map(printable);

  if (!options.yes) {
    const preview = await call(true);
    if (linesOf(preview).length === 0) return print(options, preview, nothing);
    tell(linesOf(preview).join("\n"));
    if (!(await confirm("Go ahead?"))) {
      tell(`Nothing was changed. To do it: longhaul goal ${verb} ${goal} --yes`);
      return EXIT.needsPerson;
    }
  }
  const result = await call(false);
  const lines = linesOf(result);
  print(options, result, lines.length === 0 ? nothing : [...lines, done].join("\n"));
  return result.conflicts.length > 0 ? EXIT.needsPerson : EXIT.done;
}
