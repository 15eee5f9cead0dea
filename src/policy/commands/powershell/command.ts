import { asks } from "../../effects.ts";
import { type Context, causedBy, type Finding } from "../context.ts";
import { judgeCall } from "../dispatch.ts";
import { judgeMentions, judgeOperands } from "../operands.ts";
import { moveTo } from "../place.ts";
import { judgeDeletes } from "../programs/deletes.ts";
import { runs } from "../programs/readers.ts";
import { judgeDestination, judgeMoved } from "../programs/writers.ts";
import { concat, HERE, literal, PIPED, texts, unknown, type Word } from "../words.ts";
import { type Argument, type Bound, bind } from "./binding.ts";
import { type Cmdlet, findCmdlet } from "./cmdlets.ts";

type Invocation = { name: string; args: Argument[]; input: Word[] | undefined };
export type Result = { findings: Finding[]; output: Word[]; keepsLines?: boolean };

/** Lines of text, which `Select-String` searches. Any other object may be a file, which it opens. */
export const LINES = unknown("piped text");
export const SCRIPT_BLOCK = unknown("{ }");
/** Aliases on Windows, but programs with flags of their own elsewhere. */
const ALSO_PROGRAMS = /^(ls|cat|sort|diff|rm|rmdir|cp|mv|tee|mkdir)$/;
const CHANGES_FOLDER = /^(set-location|sl|cd|chdir|push-location|pushd)$/;
const HARMLESS_MEMBER = /^(name|fullname|basename|extension|length|line|path|filename|value|count)$/i;

export function judgeInvocation(invocation: Invocation, context: Context): Result {
  const name = invocation.name.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, "");
  const cmdlet = findCmdlet(name);
  if (!cmdlet) return { findings: judgeProgram(invocation, context), output: [LINES] };

  const bound = bind(invocation.args, cmdlet);
  if (bound.unlisted.length > 0 && ALSO_PROGRAMS.test(name) && cmdlet.access !== "write") {
    // Only Windows has the cmdlet's other parameters, and none of those is spelled in one or two letters.
    const isProgram = bound.unlisted.every(
      (flag) => /^-([a-z\d]{1,3}|-.*)$/i.test(flag) && !/^-(ov|pv|ev|wv|iv)/i.test(flag),
    );
    if (isProgram) return { findings: judgeProgram(invocation, context), output: [PIPED] };
  }
  const findings = [
    ...judgeCmdlet({ ...invocation, name }, cmdlet, bound, context),
    ...bound.unlisted.map((flag) => asks("not_understood", `${invocation.name} ${flag}`)),
    ...(/^(sort|diff)$/.test(name) ? judgeOperands(invocation.args.flatMap(asFiles), "read", context) : []),
    ...(cmdlet.effect === "deletes" && /^r[md]/.test(name) ? judgeProgram(invocation, context) : []),
  ];
  const call = { name: invocation.name, args: invocation.args.flatMap(({ words }) => words) };
  return { findings: causedBy(call, findings), output: outputOf({ ...invocation, name }, cmdlet, bound) };
}

/** What is a property or a value to the cmdlet is a file, or a folder of them, to the program of the same name. */
function asFiles({ words, isParameter }: Argument): Word[] {
  const files = isParameter ? [] : words.filter(({ text }) => !text.endsWith(SCRIPT_BLOCK.text));
  return files.map((file) => treeOf(file, [], true));
}

function judgeProgram({ name, args, input }: Invocation, context: Context): Finding[] {
  if (/^(start-process|saps|start)$/i.test(name)) return judgeStartProcess(args, context);
  const isCmdlet = /^[a-z]+-[a-z]+$/i.test(name);
  const words = args.flatMap((arg) => (isCmdlet ? arg.words : asProgramArguments(arg)));
  // Windows PowerShell passes these on unescaped, so a program sees other arguments than were written.
  const mangled = words.filter(({ text }) => text === "" || text.includes('"'));
  return [
    ...judgeCall({ name, args: words, input }, context),
    ...mangled.map(() => asks("not_understood", "an empty argument or a quote inside one")),
    ...(isCmdlet && /^[A-Z]/.test(name) ? [runs(name)] : []),
  ];
}

/** A list reaches a program with its commas, and `-n5.env` as `-n5 .env`. Outside Windows, wildcards are expanded. */
function asProgramArguments({ words, isParameter }: Argument): Word[] {
  const whole = concat(words.flatMap((word, index) => (index > 0 ? [literal(","), word] : [word])));
  const parts = isParameter ? /^(-[^-.:][^.:]*)(\..*)$/s.exec(whole.text)?.slice(1) : undefined;
  return parts?.map((text) => ({ ...whole, text })) ?? [whole];
}

function judgeStartProcess(args: Argument[], context: Context): Finding[] {
  const { values } = bind(args, { positional: "filepath argumentlist", values: "verb windowstyle workingdirectory" });
  const program = values.get("filepath")?.[0]?.text ?? "";
  const line = texts(values.get("argumentlist") ?? []).join(" ");
  return [
    runs(program || "Start-Process"),
    ...context.judgeScript(`"${program}" ${line}`, "cmd", context),
    ...judgeMentions(values.get("workingdirectory") ?? [], context),
  ];
}

function wordsFor({ values }: Bound, ...names: string[]): Word[] {
  return names.flatMap((name) => values.get(name) ?? []);
}

function judgeCmdlet({ name, input = [] }: Invocation, cmdlet: Cmdlet, bound: Bound, context: Context): Finding[] {
  if (/^(foreach|%)/.test(name)) {
    // Given a name in place of a block, it calls the method of that name.
    const members = [...bound.values.values()].flat().filter((word) => word !== SCRIPT_BLOCK);
    return members.filter(({ text }) => !HARMLESS_MEMBER.test(text)).map(({ text }) => asks("not_understood", text));
  }
  if (!cmdlet.access) return [];

  const named = wordsFor(bound, "path", "literalpath", "filepath");
  const searchesText = /^(select-string|sls)$/.test(name);
  const takesInput = cmdlet.access !== "write" || (cmdlet.effect !== undefined && named.length === 0);
  const paths = [...named, ...(takesInput ? input.filter((word) => !(searchesText && word === LINES)) : [])];
  const drive = paths.find(({ text }) => /^[\w.\\]{2,}:/.test(text));
  if (drive) {
    return [
      { ...asks(/^env:/i.test(drive.text) ? "secret_file" : "outside_workspace", drive.text), access: cmdlet.access },
    ];
  }

  if (CHANGES_FOLDER.test(name))
    return moveTo(/^[-+]$/.test(paths[0]?.text ?? "") ? PIPED : (paths[0] ?? literal("~")), context);
  // A filter can hold a path, and so lead out of the folder that it filters.
  const filters = judgeOperands(wordsFor(bound, "filter"), "list", context);
  const reading: Context = { ...context, prints: searchesText && !bound.values.has("encoding") ? "lines" : undefined };
  if (cmdlet.access !== "write") return [...judgeOperands(paths, cmdlet.access, reading), ...filters];
  return [...judgeWriting(paths, cmdlet, bound, context), runs(name)];
}

function judgeWriting(paths: Word[], { effect }: Cmdlet, bound: Bound, context: Context): Finding[] {
  if (effect === "deletes") {
    const names = texts(wordsFor(bound, "filter", "include"));
    const targets = names.length > 0 ? paths.map((path) => treeOf(path, names, false)) : paths;
    return judgeDeletes("Remove-Item", targets, bound.values.has("recurse"), context);
  }
  const sources =
    effect === "moves" ? judgeMoved(paths, context) : judgeOperands(paths, effect ? "read" : "write", context);
  return [
    ...sources,
    ...wordsFor(bound, "destination").flatMap((destination) => judgeDestination(destination, paths, context)),
    ...judgeOperands(wordsFor(bound, "newname", "name"), "write", context),
    ...judgeMentions(wordsFor(bound, "target"), context),
  ];
}

function outputOf({ name, args, input }: Invocation, { emits }: Cmdlet, bound: Bound): Word[] {
  if (/^(echo|write-output)$/.test(name) && !input) return args.flatMap(({ words }) => words);
  if (emits === "text") return [LINES];
  if (emits === "input") {
    const reshapes = name.startsWith("select") && wordsFor(bound, "property", "expandproperty").length > 0;
    return reshapes ? [PIPED] : (input ?? []);
  }
  if (emits !== "files" || input) return [PIPED];

  const paths = wordsFor(bound, "path", "literalpath");
  if (/^(get-item|gi|gp)/.test(name)) return paths;
  // `-Name:$false` has a value, and lists files after all.
  if (bound.values.get("name")?.length === 0) return [LINES];
  const names = texts(wordsFor(bound, "filter", "include"));
  const recurses = bound.values.has("recurse") || bound.values.has("depth");
  const shallow = !recurses && !names.some((filter) => /[\\/]/.test(filter));
  const roots = paths.length > 0 ? paths : [HERE];
  return [...roots.map((path) => treeOf(path, names, shallow)), ...(recurses ? paths.flatMap(namesakesOf) : [])];
}

/** With `-Recurse`, a wildcard in the last part is looked for at every depth. */
function namesakesOf({ kind, text }: Word): Word[] {
  const [, folder = ".", name] = /^(.*[\\/])?([^\\/]*[*?[][^\\/]*)$/s.exec(text) ?? [];
  const isCovered = kind === "unknown" || kind === "tree" || name === undefined || /^\*(\.\w+)?$/.test(name);
  return isCovered ? [] : [{ kind: "tree", text: folder, names: [name] }];
}

/** In `src\*.ts` the last part is a filter on the names under `src`. */
function treeOf(path: Word, names: string[], shallow: boolean): Word {
  if (path.kind === "unknown" || path.kind === "tree") return path;
  const [, folder = ".", pattern] = /^(.*[\\/])?(\*(?:\.\w+)?)$/s.exec(path.text) ?? [];
  if (pattern === undefined) return { kind: "tree", text: path.text, names, shallow };
  return { kind: "tree", text: folder, names: pattern === "*" ? names : [pattern], shallow };
}
