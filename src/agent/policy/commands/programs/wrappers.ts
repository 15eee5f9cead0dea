import type { Call } from "../context.ts";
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

type Unwrapped = { call: Call; own: Word[]; folders: Word[]; transparent: boolean };

export function unwrap({ name, args, input }: Call): Unwrapped | undefined {
  const wrapper = WRAPPERS.get(name);
  if (!wrapper) return undefined;
  const options = parseOptions(args, { ...wrapper, inOrder: true });
  const start = options.operands.findIndex(({ text }, index) => index >= (wrapper.skip ?? 0) && !/^\w+=/.test(text));
  const [program, ...rest] = start < 0 ? [] : options.operands.slice(start);
  if (!program) return undefined;

  const own = args.slice(0, args.indexOf(program));
  const plain = [...own, program].every(({ kind, text }) => kind === "literal" && !/^\w+=/.test(text));
  return {
    call: innerCall(name, options, { name: program.text, args: rest, input }),
    own,
    folders: valuesOf(options, wrapper.chdir ?? ""),
    transparent: wrapper.transparent === true && plain && options.flags.every(({ role }) => role !== "unlisted"),
  };
}

function innerCall(wrapper: string, options: Options, call: Call): Call {
  if (wrapper === "command" && hasFlag(options, "-vV"))
    return { name: "which", args: [literal(call.name), ...call.args] };
  // `watch 'a | b'` and `env -S 'a b'` take a whole line.
  if (/\s/.test(call.name) && /^(watch|env)$/.test(wrapper))
    return { name: "eval", args: [literal(call.name), ...call.args] };
  if (wrapper !== "xargs") return call;

  const items = (call.input ?? [PIPED]).flatMap(splitIntoItems);
  const placeholder = valuesOf(options, "-I").at(-1);
  const args = placeholder ? call.args.flatMap((word) => fillIn(word, placeholder.text, items)) : call.args;
  // A count can cancel `-I`, and then the items go at the end after all.
  const appends = !placeholder || hasFlag(options, "-nL --max-args");
  return { name: call.name, args: appends ? [...args, ...items] : args };
}

/** xargs has quoting rules of its own, so only plain text is taken at its word. */
function splitIntoItems(word: Word): Word[] {
  if (word.kind === "tree") return [word];
  if (word.kind !== "literal" || /['"\\]/.test(word.text)) return [PIPED];
  return (word.text.match(/\S+/g) ?? []).map(literal);
}
