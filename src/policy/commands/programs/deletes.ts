import { homedir } from "node:os";
import { posix, relative } from "node:path";
import { isInside, resolvePath } from "../../../system/index.ts";
import { asks, blocks } from "../../effects.ts";
import { rootOf } from "../../paths.ts";
import type { Context, Finding, ProgramCall, ProgramRule } from "../context.ts";
import { locate, matcher, spell } from "../locate.ts";
import { judgeOperand } from "../operands.ts";
import { parseOptions } from "../options.ts";
import { UNKNOWN_FOLDER } from "../place.ts";
import { PIPED, texts, type Word } from "../words.ts";
import { runs } from "./readers.ts";

export const DELETERS: Record<string, ProgramRule> = {
  "rm unlink": judgeRm,
  "rimraf trash": (call, context) => judgeDeletes(call.name, parseOptions(call.args, {}).operands, true, context),
  "rd rmdir del erase": judgeCmdDelete,
};

const DRIVE = "(/?[a-z]:|(/mnt|/cygdrive)?/[a-z])?";
const SYSTEM_FOLDER = `bin|boot|dev|etc|lib|lib64|opt|root|sbin|usr|usr/bin|usr/lib|var|System|Library|Applications|Windows|Windows/System32|Program Files|Program Files \\(x86\\)`;
const CRITICAL = new RegExp(`^${DRIVE}(/(${SYSTEM_FOLDER}|(home|Users)(/[^/]+)?))?$`, "i");
const PROTECTED = [".git", ".agent"];

function judgeRm({ name, args }: ProgramCall, context: Context): Finding[] {
  const { flags, operands } = parseOptions(args, {});
  const recursive = flags.some((flag) => /^(-[rR]|--r.*)$/.test(flag.name));
  return judgeDeletes(name, operands, recursive, context);
}

function judgeCmdDelete({ name, args }: ProgramCall, context: Context): Finding[] {
  const isSwitch = (text: string): boolean => /^(\/[sqfpa](:\S+?)?)+$|^-/i.test(text);
  const recursive = texts(args).some((text) => isSwitch(text) && /\/s/i.test(text));
  const targets = args.filter(({ text }) => !isSwitch(text));
  return judgeDeletes(name, targets, recursive, context);
}

export function judgeDeletes(name: string, targets: Word[], recursive: boolean, context: Context): Finding[] {
  const named = targets.length === 0 && recursive ? [PIPED] : targets;
  return [...named.flatMap((target) => judgeDelete(target, recursive, context)), runs(name)];
}

export function judgeDelete(target: Word, recursive: boolean, context: Context): Finding[] {
  const sweeps = target.kind === "tree" && target.names.length === 0;
  const whole = target.kind !== "tree" || sweeps;
  if ((recursive || sweeps) && whole && isCriticalFolder(target, context)) return [blocks("harms_system", target.text)];
  if ((recursive || sweeps) && takesProtected(target, context)) return [asks("protected_folder", target.text)];

  const lost = locate(target.text, context).some((path) => path.includes(UNKNOWN_FOLDER));
  const unclear = recursive && (target.kind === "unknown" || lost) ? [asks("unclear_delete", target.text)] : [];
  return [...judgeOperand(target, "write", context), ...unclear];
}

/** A root, a drive, a system folder or a home folder, or everything in one. */
export function isCriticalFolder({ kind, text }: Word, context: Context): boolean {
  if (kind === "unknown" || text === "") return false;
  const folder = spell(text, context).replace(/(^|\/)(\*|\.\*|\*\.\*)\/?$/, "$1");
  // The shell may be in any of several folders. Only what is certain is blocked; the rest asks.
  return locate(folder, context).every((path) => {
    const plain = posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, "");
    if (plain.toLowerCase() === homedir().replaceAll("\\", "/").toLowerCase()) return true;
    return CRITICAL.test(plain) && !isInside(context.scope.workdir, plain || "/");
  });
}

/** Whether removing or moving this takes the workspace's history or Longhaul's records with it. */
export function takesProtected(target: Word, context: Context): boolean {
  const { scope } = context;
  const routes = locate(target.text, context).flatMap((path) => {
    const real = resolvePath(scope.workdir, path);
    const root = rootOf(real, scope);
    return root === undefined ? [] : [relative(root, real)];
  });
  if (target.kind === "tree" && target.names.length > 0) {
    return target.names.some((name) => PROTECTED.some(matcher(name, true)));
  }
  return routes.some(
    (route) =>
      route === "" ||
      PROTECTED.includes(posix.basename(route).toLowerCase()) ||
      PROTECTED.some(matcher(route, context.dialect !== "bash")),
  );
}
