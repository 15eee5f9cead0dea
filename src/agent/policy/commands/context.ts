import type { ShellKind } from "../../../protocol/config.ts";
import type { Effect } from "../../../protocol/policy.ts";
import type { Scope } from "../paths.ts";
import type { Word } from "./words.ts";

export type Dialect = ShellKind | "cmd";

/** One thing that a command does. Some take a look at the disk to settle. */
export type Finding = Effect | Promise<Effect>;

/** One program with its arguments, whatever shell it was written in. `input` is what is piped into it. */
export type Call = { name: string; args: Word[]; input?: Word[] | undefined };

export type Rule = (call: Call, context: Context) => Finding[];

/** Where the shell may be: in one of `folders` if all went well so far, else in one of `otherwise`. */
type Place = { folders: string[]; otherwise: string[] };

export type Context = {
  scope: Scope;
  dialect: Dialect;
  /** Set while a line is read as the other shell would read it. */
  secondOpinion: boolean;
  place: Place;
  variables: Map<string, Word>;
  /** What git and ripgrep have already been asked about this line. */
  probes: Map<string, Promise<string | undefined>>;
  steps: { left: number };
  judgeScript(source: string, dialect: Dialect, context: Context): Finding[];
};

/** For a child process, whose `cd` and variables end with it. */
export function fork(context: Context): Context {
  return { ...context, place: { ...context.place }, variables: new Map(context.variables) };
}

/** Loops, braces and wildcards multiply, so the work on one line is bounded. */
export function spend({ steps }: Context, count = 1): void {
  steps.left -= count;
  if (steps.left < 0) throw new RangeError("The command takes too many steps to judge.");
}
