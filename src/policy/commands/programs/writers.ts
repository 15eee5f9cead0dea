import { posix } from "node:path";
import type { Access } from "../../../protocol/index.ts";
import { asks, blocks } from "../../effects.ts";
import { type Context, type Finding, type ProgramCall, type ProgramRule, replacing } from "../context.ts";
import { expandGlobs, kindOf, locate, spell } from "../locate.ts";
import { judgeMentions, judgeOperands } from "../operands.ts";
import { type Grammar, hasFlag, parseOptions, valuesOf } from "../options.ts";
import { literal, texts, type Word } from "../words.ts";
import { isCriticalFolder, judgeDeletes, takesProtected } from "./deletes.ts";
import { runs } from "./readers.ts";

const COPY: Grammar = { values: "-mS --exclude --include", outputs: "-t --target-directory" };

/** Programs that are known to write, and to which of their operands. */
export const WRITERS: Record<string, ProgramRule> = {
  tee: (call, context) => {
    const findings = writer("write", {})(call, context);
    return hasFlag(parseOptions(call.args, {}), "-a --append") ? findings : replacing(findings);
  },
  "truncate shred": writer("write", { values: "-ns" }),
  "touch mkdir": writer("alter", { values: "-dmt" }),
  "cp install": judgeCopy,
  ln: judgeLink,
  rsync: judgeRsync,
  "export declare local": ({ name, args }, context) => {
    const settings = args.filter(({ text }) => !text.startsWith("PATH="));
    return [runs(name), ...judgeMentions(settings, context)];
  },
  mv: ({ name, args }, context) => {
    const options = parseOptions(args, COPY);
    const destination = hasFlag(options, "-t --target-directory")
      ? valuesOf(options, "-t --target-directory")
      : options.operands.splice(-1);
    const written = destination.flatMap((word) => judgeDestination(word, options.operands, context));
    return [runs(name), ...judgeMoved(options.operands, context), ...written];
  },
  "chmod chown chgrp": judgeOwnership,
  dd: ({ name, args }, context) => {
    const outputs = args
      .filter(({ text }) => text.startsWith("of="))
      .map((word) => ({ ...word, text: word.text.slice(3) }));
    return [runs(name), ...judgeOperands(outputs, "write", context), ...judgeMentions(args, context)];
  },
};

function writer(access: Access, grammar: Grammar): ProgramRule {
  return ({ name, args }, context) => [
    ...judgeOperands(parseOptions(args, grammar).operands, access, context),
    runs(name),
  ];
}

function judgeCopy({ name, args }: ProgramCall, context: Context): Finding[] {
  const options = parseOptions(args, name === "rsync" ? { values: "-e --exclude --include" } : COPY);
  const folders = valuesOf(options, name === "rsync" ? "" : "-t --target-directory");
  const destination = folders.length > 0 ? folders : options.operands.splice(-1);
  return [
    ...destination.flatMap((word) => judgeDestination(word, options.operands, context)),
    ...judgeOperands(options.operands, "read", context),
    runs(name),
  ];
}

/** A file that is copied or moved into a folder overwrites only its namesake there. */
export function judgeDestination(destination: Word, sources: Word[], context: Context): Finding[] {
  const isKind = (kind: string): ((word: Word) => boolean) => {
    return (word) => word.kind === "literal" && locate(word.text, context).every((path) => kindOf(path) === kind);
  };
  const files = expandGlobs(sources, context);
  if (!isKind("folder")(destination) || files.length === 0 || !files.every(isKind("file"))) {
    return judgeOperands([destination], "write", context);
  }
  const namesakes = files.map(({ text }) =>
    literal(`${destination.text.replace(/\/$/, "")}/${posix.basename(spell(text, context))}`),
  );
  return judgeOperands(namesakes, "write", context);
}

/** A symbolic link's target is relative to the link's own folder. */
function judgeLink(call: ProgramCall, context: Context): Finding[] {
  const options = parseOptions(call.args, COPY);
  const [target, link, ...more] = options.operands;
  const isSymbolic = hasFlag(options, "-s --symbolic") && !hasFlag(options, "-r --relative -t --target-directory");
  if (!isSymbolic || !target?.text.startsWith("../") || !link || more.length > 0) return judgeCopy(call, context);
  const isFolder = locate(link.text, context).every((path) => kindOf(path) === "folder");
  const folder = isFolder && !hasFlag(options, "-n -T") ? link.text : posix.dirname(link.text);
  return judgeCopy({ ...call, args: [{ ...target, text: `${folder}/${target.text}` }, link] }, context);
}

function judgeRsync(call: ProgramCall, context: Context): Finding[] {
  const deletes = texts(call.args).some((text) => text.startsWith("--del"));
  const destination = call.args.filter(({ text }) => !text.startsWith("-")).slice(-1);
  return [...judgeCopy(call, context), ...(deletes ? judgeDeletes(call.name, destination, true, context) : [])];
}

/** A move keeps the bytes, but can carry a repository or the records away. */
export function judgeMoved(sources: Word[], context: Context): Finding[] {
  return sources.flatMap((source) =>
    takesProtected(source, context)
      ? [asks("protected_folder", source.text)]
      : judgeOperands([source], "alter", context),
  );
}

function judgeOwnership({ name, args }: ProgramCall, context: Context): Finding[] {
  const options = parseOptions(args, {});
  const vital = hasFlag(options, "-R --recursive") && options.operands.find((word) => isCriticalFolder(word, context));
  if (vital) return [blocks("harms_system", `${name} ${vital.text}`)];
  return [runs(name), ...judgeOperands(options.operands, "alter", context)];
}
