import { alwaysAsks, describeReason, type Effect, type Reason, type ReasonCode } from "../protocol/index.ts";

export const READ: Effect = { class: "read" };

export function asks(code: ReasonCode, subject?: string): Effect {
  return { class: "write", reason: subject === undefined ? { code } : { code, subject } };
}

export function blocks(code: ReasonCode, subject: string): Effect {
  return { class: "blocked", reason: { code, subject } };
}

export function isRead(effect: Effect): boolean {
  return effect.class === "read";
}

export function hasCode(effect: Effect, ...codes: ReasonCode[]): boolean {
  return effect.class !== "read" && codes.includes(effect.reason.code);
}

/** Whether it changes nothing. Unlike `isRead`, this includes reads that need approval. */
export function isReadOnly(effect: Effect): boolean {
  const { access } = effect;
  return (
    isRead(effect) || access === "list" || access === "read" || hasCode(effect, "composed_address", "private_address")
  );
}

/** Whether "Allow this turn" would not be enough to run it. */
export function needsOwnApproval(effect: Effect): boolean {
  return severity(effect) >= 2;
}

/** The most severe of the effects; among equals, the first. */
export function mostSevere(effects: readonly Effect[]): Effect {
  return effects.reduce((worst, effect) => (severity(effect) > severity(worst) ? effect : worst), READ);
}

function severity(effect: Effect): number {
  if (effect.class === "read") return 0;
  if (effect.class === "blocked") return 3;
  return alwaysAsks(effect.reason) ? 2 : 1;
}

/** Each different reason once, in the order of the effects. */
export function reasonsOf(effects: readonly Effect[]): Reason[] {
  const reasons = effects.flatMap((effect) => (effect.class === "read" ? [] : effect.reason));
  return [...new Map(reasons.map((reason) => [describeReason(reason), reason])).values()];
}

type Temporary = { owns(path: string, access: "read" | "write" | "replace"): Promise<boolean> };

/** Given a folder to change, these only put files in it. */
const FILLS_FOLDER = new Set(["cp", "mv", "ln", "install"]);

/** The session's own temporary files lie outside the workspace, but are read and changed like those in it. */
export async function withTemporary(
  effects: readonly Effect[],
  temporary: Temporary,
  { workdir, folders = [] }: { workdir: string; folders?: readonly string[] },
): Promise<Effect[]> {
  const own = new Set<string>();
  /** From then on the command finds its own file under that name. */
  const replaced = new Set<string>();
  for (const effect of effects) {
    const { path } = effect;
    if (!path || !hasCode(effect, "outside_workspace")) continue;
    // A workspace under the real /tmp is visible in the session's own too, so deleting that folder would delete the
    // workspace.
    const holdsWork = [workdir, ...folders].some((folder) => folder.startsWith(`${path}/`));
    if (holdsWork && writesPath(effect) && !FILLS_FOLDER.has(effect.command?.[0] ?? "")) continue;
    const access = effect.replaces ? "replace" : writesPath(effect) ? "write" : "read";
    if (!replaced.has(path) && !(await temporary.owns(path, access))) continue;
    own.add(`${effect.access} ${path}`);
    if (effect.replaces) replaced.add(path);
  }
  return effects.map((effect) => {
    const { path, access, command } = effect;
    if (effect.class !== "write" || !own.has(`${access} ${path}`)) return effect;
    const ordinary = writesPath(effect) ? asks("changes_file", effect.reason.subject) : READ;
    return { ...ordinary, path, access, command, temporary: true };
  });
}

export function writesPath({ access }: Effect): boolean {
  return access === "write" || access === "alter";
}
