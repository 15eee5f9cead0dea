import { posix } from "node:path";
import type { Access, Effect } from "../../protocol/index.ts";
import { asks, blocks, needsOwnApproval } from "../effects.ts";
import { isSecretFile, pathEffects } from "../paths.ts";
import type { Context, Finding } from "./context.ts";
import { kindOf, locate, locateAll, matcher, SHARE, spell, WILDCARD } from "./locate.ts";
import { judgeListedTargets, judgeSearch, nameFilter } from "./search.ts";
import type { Word } from "./words.ts";

const HARMLESS_OUTPUT = /^\/dev\/(null|zero|stdout|stderr|fd\/[12])$/;
/** Written to, `-` may be a file of that name, and `/dev/stdin` is the file that the input comes from. */
const HARMLESS_INPUT = /^(\/dev\/(u?random|stdin|fd\/0)|-)$/;
const DISK = /^(\/dev\/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/)|\/\/\.\/(PhysicalDrive|[a-z]:))/i;

export function isDisk(text: string): boolean {
  return DISK.test(text.replaceAll("\\", "/"));
}

/** Judges an argument that is known to be a path. */
export function judgeOperand(word: Word, access: Access, context: Context): Finding[] {
  const writes = access === "write" || access === "alter";
  if (HARMLESS_OUTPUT.test(word.text) || (!writes && HARMLESS_INPUT.test(word.text))) return [];
  if (writes && isDisk(word.text)) return [blocks("harms_system", word.text)];

  // Of a listing that is narrowed by name, the files found are overwritten, and not the whole folder.
  const isNarrowed = access === "write" && word.kind === "tree" && word.names.length > 0;
  const effects = locateAll(word.text, context)
    .flatMap((path) => pathEffects(path, isNarrowed ? "alter" : access, context.scope))
    .map((effect) => about(word.text, effect));
  const patterns = word.kind === "tree" ? word.names : [spell(word.text, context)];
  const aimed = access === "list" || effects.some(needsOwnApproval) ? undefined : patterns.find(aimsAtSecrets);
  if (aimed) return [...effects, { ...asks("secret_file", aimed), access }];
  if (word.kind === "unknown") return [...effects.filter(needsOwnApproval), asks("not_understood", word.text)];
  if (word.kind !== "tree") return effects;

  const filters = ["--hidden", "--no-ignore", ...(word.shallow ? ["--max-depth=1"] : []), ...nameFilter(word.names)];
  if (isNarrowed) return [...effects, ...judgeListedTargets(word, filters, context)];
  return access === "read" ? [...effects, ...judgeSearch(word, ["--follow", ...filters], context)] : effects;
}

export function judgeOperands(words: readonly Word[], access: Access, context: Context): Finding[] {
  return words.flatMap((word) => judgeOperand(word, access, context));
}

/** For words that some version of a program would open, although they should be plain text. */
export function judgeIfFiles(words: readonly Word[], context: Context): Finding[] {
  const mayBeFile = (path: string): boolean => SHARE.test(path) || kindOf(path) === "file";
  const files = words.filter(({ kind, text }) => kind === "tree" || locate(text, context).some(mayBeFile));
  return judgeOperands(files, "read", context);
}

/** Whether a wildcard is meant for secret files, whatever it matches right now. */
export function aimsAtSecrets(pattern: string): boolean {
  const name = posix.basename(pattern);
  if (isSecretFile(name) || isSecretFile(name.replaceAll("*", ""))) return true;
  return name.startsWith(".") && WILDCARD.test(name) && [".env", ".env.local"].some(matcher(name, true));
}

/** Reports the path as it was typed. */
function about(subject: string, effect: Effect): Effect {
  return effect.class === "read" ? effect : { ...effect, reason: { ...effect.reason, subject } };
}

/** For a program whose arguments we do not know: only those that look like paths can make it worse than a write. */
export function judgeMentions(args: readonly Word[], context: Context): Finding[] {
  return args.flatMap((word) => {
    const text = word.text.replace(/^(-{0,2}[\w.-]+=@?|-[a-zA-Z](?=[./~])|@)/, "");
    if (!looksLikePath(spell(text, context), context)) return [];
    return judgeOperand({ kind: word.kind === "glob" ? "glob" : "literal", text }, "mention", context);
  });
}

function looksLikePath(path: string, context: Context): boolean {
  if (path === "" || path.length > 1000 || /\n|^\w+:\/\//.test(path)) return false;
  if (context.dialect !== "bash" && /^\/\/[\w.-]+\/./.test(path)) return true;
  // `/api/users` and `/s` are a route and a switch, unless there is such a folder.
  const top = /^\/[^/]*/.exec(path)?.[0];
  if (top === undefined) return true;
  return top === "/" ? path === "/" : /^\/(etc|home|tmp|usr|var|Users)$/.test(top) || kindOf(top) !== undefined;
}
