import type { Effect } from "../../protocol/index.ts";
import { findProgram } from "../../system/index.ts";
import { asks } from "../effects.ts";
import {
  amend,
  type Context,
  causedBy,
  commandOf,
  countSteps,
  type Finding,
  fork,
  type ProgramCall,
  type ProgramRule,
} from "./context.ts";
import { judgeMentions } from "./operands.ts";
import { judgeCd, moveTo } from "./place.ts";
import { DELETERS } from "./programs/deletes.ts";
import { commandsRunByFind, judgeFind } from "./programs/find.ts";
import { judgeGit } from "./programs/git.ts";
import { INTERPRETERS } from "./programs/interpreters.ts";
import { judgeIrreversible } from "./programs/irreversible.ts";
import { READERS } from "./programs/readers.ts";
import { judgeQuery, REPORTERS } from "./programs/reporters.ts";
import { judgeScripts } from "./programs/scripts.ts";
import { SEARCHERS } from "./programs/searchers.ts";
import { SHELLS } from "./programs/shells.ts";
import { judgeSystemHarm } from "./programs/system.ts";
import { unwrap } from "./programs/wrappers.ts";
import { WRITERS } from "./programs/writers.ts";
import { setOf, tableOf, unknown } from "./words.ts";

const RULES = tableOf<ProgramRule>({
  ...READERS,
  ...REPORTERS,
  ...SEARCHERS,
  ...INTERPRETERS,
  ...WRITERS,
  ...DELETERS,
  ...SHELLS,
  git: judgeGit,
  find: judgeFindAndItsCommands,
  "cd pushd": judgeCd,
  popd: (_, context) => moveTo(unknown("popd"), context),
});

/** A file's name can pass for a flag, so listed files go only to programs that no flag makes write. */
const SAFE_ON_LISTINGS = setOf("cat head tail wc grep egrep fgrep ls stat du echo basename dirname md5sum sha256sum");
const BASH_BUILTINS = setOf("source . exec export declare trap alias kill");

/** Judges one call of a program, by the rule for its kind. A program with no rule may do anything. */
export function judgeCall(call: ProgramCall, context: Context): Finding[] {
  countSteps(context);
  const name = programName(call.name);
  // `./ls` and `LS.cmd` may be any program. They are also judged as the program of the same name would be.
  const isLookalike = name !== call.name && `${name}.exe` !== call.name;
  const fedListing = call.args.some(({ kind }) => kind === "tree") && !SAFE_ON_LISTINGS.has(name);
  const isSuspect = fedListing || (isLookalike && !isMissing(call.name, context));
  return causedBy(call, [
    ...(isSuspect ? [asks("runs_program", call.name)] : []),
    ...judgeProgram({ ...call, name }, context),
    ...judgeIrreversible({ ...call, name }, call.name, context),
    ...(context.asOtherShell ? [] : judgeScripts(call, name, context, judgeCall)),
  ]);
}

function judgeProgram(call: ProgramCall, context: Context): Finding[] {
  const harm = judgeSystemHarm(call);
  if (harm) return [harm];

  const wrapped = unwrap(call);
  if (wrapped) {
    const inner = fork(context);
    const own = [
      ...wrapped.findings,
      ...judgeMentions(wrapped.own, context),
      ...wrapped.folders.flatMap((folder) => moveTo(folder, inner)),
    ];
    const run = wrapped.calls.flatMap((each) =>
      judgeCall(each, /^(command|builtin)$/.test(call.name) ? context : inner),
    );
    // `timeout 60 npm test` is `npm test`, but `npx tsc` and `sudo make` are commands of their own.
    return [...own, ...(wrapped.findings.length > 0 ? amend(run, (effect) => partOf(call, effect)) : run)];
  }

  const query = judgeQuery(call, context);
  if (query) return query;
  const rule = RULES.get(call.name);
  if (rule) return rule(call, context);
  return isMissing(call.name, context) ? [] : [asks("runs_program", call.name), ...judgeMentions(call.args, context)];
}

/**
 * Attributes an effect to the wrapper's whole command. What a shell under it runs, as in `sudo sh -c "a; b"`, keeps its
 * own.
 */
function partOf(wrapper: ProgramCall, effect: Effect): Effect {
  const [outer, inner = []] = [commandOf(wrapper), effect.command];
  const isTail = inner.length > 0 && inner.every((word, index) => word === outer[outer.length - inner.length + index]);
  return isTail ? { ...effect, command: outer } : effect;
}

function judgeFindAndItsCommands(call: ProgramCall, context: Context): Finding[] {
  return [...judgeFind(call, context), ...commandsRunByFind(call).flatMap((inner) => judgeCall(inner, fork(context)))];
}

function programName(name: string): string {
  return name
    .replace(/^.*[\\/]/s, "")
    .replace(/\.(exe|com|cmd|bat)$/i, "")
    .toLowerCase();
}

/** To the other shell, a name that it cannot find is a harmless error. So is bash's `name=a/b`. */
function isMissing(name: string, { asOtherShell }: Context): boolean {
  const isPath = name.includes("/") && !/^\w+=/.test(name);
  return asOtherShell && !isPath && !BASH_BUILTINS.has(name) && findProgram(name) === undefined;
}
