import type { Effect, ShellKind } from "../../protocol/index.ts";
import type { WorkArea } from "../paths.ts";
import type { Word } from "./words.ts";

export type Dialect = ShellKind | "cmd";

/** One effect of a command, or a promise of effects that depend on what is on the disk. */
export type Finding = Effect | Promise<Effect[]>;

/** One program with its arguments, whatever shell it was written in. `input` is what is piped into it. */
export type ProgramCall = { name: string; args: Word[]; input?: Word[] | undefined };

export type ProgramRule = (call: ProgramCall, context: Context) => Finding[];

/** Where the shell may be: in one of `folders` if all went well so far, else in one of `otherwise`. */
type WorkingFolders = { folders: string[]; otherwise: string[] };

export type Context = {
  scope: WorkArea;
  dialect: Dialect;
  /** The command will run in a sandbox from which no other process can be seen. */
  hidesProcesses: boolean;
  /** Set while a line is read as the other shell would read it. */
  asOtherShell: boolean;
  /** Set for a search that prints only whole lines, in which secrets can be masked, or only the names of files. */
  prints?: Effect["masked"];
  /** The project's scripts that are being looked into, outermost first. */
  scripts: string[];
  place: WorkingFolders;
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
export function countSteps({ steps }: Context, count = 1): void {
  steps.left -= count;
  if (steps.left < 0) throw new RangeError("The command takes too many steps to judge.");
}

export async function settled(findings: readonly Finding[]): Promise<Effect[]> {
  return (await Promise.all(findings)).flat();
}

/** Replaces each effect, now or once it is known. */
export function amend(findings: readonly Finding[], change: (effect: Effect) => Effect | Effect[]): Finding[] {
  return findings.flatMap((finding): Finding | Finding[] =>
    finding instanceof Promise ? finding.then((effects) => effects.flatMap(change)) : change(finding),
  );
}

/** The words that a saved rule is matched against. None, if any of them is known only once the command runs. */
export function commandOf({ name, args }: ProgramCall): string[] {
  const isKnown = args.every(({ kind }) => kind === "literal" || kind === "glob");
  return isKnown ? [name, ...args.map(({ text }) => text)] : [];
}

/** Names the call as the cause of the effects that no call inside it has caused. */
export function causedBy(call: ProgramCall, findings: readonly Finding[]): Finding[] {
  const command = commandOf(call);
  return amend(findings, (effect) => (effect.class === "read" || effect.command ? effect : { ...effect, command }));
}

export function replacing(findings: readonly Finding[]): Finding[] {
  return amend(findings, (effect) => ({ ...effect, replaces: true }));
}
