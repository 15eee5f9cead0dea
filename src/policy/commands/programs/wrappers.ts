import { asks } from "../../effects.ts";
import type { Finding, ProgramCall } from "../context.ts";
import { type Grammar, hasFlag, type Options, parseOptions, valuesOf } from "../options.ts";
import { literal, PIPED, tableOf, type Word } from "../words.ts";
import { fillIn } from "./find.ts";

type Wrapper = Grammar & {
  /** With its listed flags it adds no effect of its own, so a read stays a read. */
  transparent?: boolean;
  /** How many operands come before the program. */
  skip?: number;
  /** The flags that name a folder to start in. */
  chdir?: string;
};

/** Programs that run another program. */
const WRAPPERS = tableOf<Wrapper>({
  "sudo doas": { values: "-CDghpRTu --user --group --chdir", chdir: "-D --chdir" },
  env: { values: "-uC --unset --chdir", chdir: "-C --chdir" },
  "nohup setsid builtin busybox caffeinate unbuffer cross-env": {},
  "npx bunx": { values: "-p --package" },
  exec: { values: "-a" },
  "stdbuf ionice watch": { values: "-ioecn" },
  "flock chroot taskset": { skip: 1 },
  wsl: { values: "-du" },
  time: { switches: "-p", values: "-f", transparent: true },
  command: { switches: "-vV", transparent: true },
  nice: { values: "-n", transparent: true },
  timeout: {
    switches: "--foreground --preserve-status",
    values: "-ks --signal --kill-after",
    skip: 1,
    transparent: true,
  },
  xargs: { switches: "-0rt --null --no-run-if-empty", values: "-InLP --max-args", transparent: true },
});

type Unwrapped = { calls: ProgramCall[]; own: Word[]; folders: Word[]; findings: Finding[] };

export function unwrap({ name, args, input }: ProgramCall): Unwrapped | undefined {
  const wrapper = WRAPPERS.get(name);
  if (!wrapper) return undefined;
  const options = parseOptions(args, { ...wrapper, inOrder: true });
  const start = options.operands.findIndex(({ text }, index) => index >= (wrapper.skip ?? 0) && !/^\w+=/.test(text));
  const [program, ...rest] = start < 0 ? [] : options.operands.slice(start);
  if (!program) return undefined;

  const own = args.slice(0, args.indexOf(program));
  const setsVariable = own.some(({ text }) => /^\w+=/.test(text));
  const transparent = wrapper.transparent && !setsVariable && options.flags.every(({ role }) => role !== "unlisted");
  // How xargs splits and batches text depends on its flags and version, so only a listing of files is understood.
  const fedText = name === "xargs" ? (input ?? []).filter(({ kind }) => kind !== "tree") : [];
  const unclear = [...[...own, program].filter(({ kind }) => kind !== "literal"), ...fedText];
  return {
    calls: innerCalls(name, options, { name: program.text, args: rest, input }),
    own,
    folders: valuesOf(options, wrapper.chdir ?? ""),
    findings: transparent ? unclear.map(({ text }) => asks("not_understood", text)) : [asks("runs_program", name)],
  };
}

function innerCalls(wrapper: string, options: Options, call: ProgramCall): ProgramCall[] {
  const line = [literal(call.name), ...call.args];
  if (wrapper === "command" && hasFlag(options, "-vV")) return [{ name: "which", args: line }];
  // `watch 'a | b'` and `env -S 'a b'` take a whole line.
  if (/\s/.test(call.name) && /^(watch|env)$/.test(wrapper)) return [{ name: "eval", args: line }];
  return wrapper === "xargs" ? callsByXargs(options, call) : [call];
}

function callsByXargs(options: Options, { name, args, input = [PIPED] }: ProgramCall): ProgramCall[] {
  const items = input.flatMap(splitIntoItems);
  const placeholder = valuesOf(options, "-I").at(-1);
  const filled = placeholder ? args.flatMap((word) => fillIn(word, placeholder.text, items)) : args;
  // A count can cancel `-I`, and then the items go at the end after all.
  if (placeholder && !hasFlag(options, "-nL --max-args")) return [{ name, args: filled }];
  // Given nothing, GNU's runs the program all the same, and `grep -r` then searches the whole folder.
  // `rm` then deletes no more than with the items.
  const withNothing = name === "rm" || hasFlag(options, "-r --no-run-if-empty") ? [] : [{ name, args }];
  return [{ name, args: [...filled, ...items] }, ...withNothing];
}

/** xargs has quoting rules of its own, so only plain text is taken at its word. */
function splitIntoItems(word: Word): Word[] {
  if (word.kind === "tree") return [word];
  if (word.kind !== "literal" || /['"\\]/.test(word.text)) return [PIPED];
  return (word.text.match(/\S+/g) ?? []).map(literal);
}
