import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import type { Effect } from "../../protocol/policy.ts";
import { asks, blocks, isGrave, READ } from "./effects.ts";

/** `workspace` is a real path. `home` is Longhaul's home folder, not the person's. */
export type Scope = { workspace: string; home: string };

/** "list" reveals names only. */
export type Access = "read" | "list" | "write";

/** Names of secret files, to be matched without regard to letter case. */
const SECRET_GLOBS: readonly string[] = [
  ...[".env", ".env.*", ".env-*", ".env_*", ".envrc", "*.env", ".dev.vars", "*.tfstate", "*.tfvars"],
  ...["*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx"],
  ...["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk"],
  ...[".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"],
  ...["credentials.json", "secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml"],
  ...["**/.aws/credentials", "**/.kube/config", "**/.docker/config.json"],
];

const SECRET = new RegExp(`(^|/)(${SECRET_GLOBS.map(globToPattern).join("|")})$`, "i");
const EXAMPLE = /(^|[/._-])(example|sample|template|tmpl|dist)(\.[^/]*)?$/i;
const RECORDS = /(^|\/)\.agent(\/|$)/i;
const GIT_FOLDER = /(^|\/)\.git(\/|$)/i;
const WINDOWS = process.platform === "win32";
const MAX_LINKS = 40;

function globToPattern(glob: string): string {
  return glob.replace("**/", "").replaceAll(".", "\\.").replaceAll("*", "[^/]*");
}

/** Spells a path as the rules expect it. Windows opens `a` for `a.`, `a ` and `a::$DATA` alike. */
function normalize(path: string): string {
  return path.replaceAll("\\", "/").replace(/(?<=[^./ ])(?:[. ]+|::\$DATA)(?=\/|$)/gi, "");
}

export function isSecretFile(path: string): boolean {
  const name = normalize(path);
  return SECRET.test(name) && !EXAMPLE.test(name);
}

/** Whether `path` is `folder` or lies under it. Both are absolute, with links resolved. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** The absolute path that the OS would open, also where it does not exist yet or a link dangles. */
export function resolvePath(workspace: string, path: string): string {
  // Windows drops `..` before it follows links; the others do so after.
  const absolute = WINDOWS ? resolve(workspace, path) : isAbsolute(path) ? path : `${workspace}/${path}`;
  // Even looking at another computer's share would send it the person's credentials.
  if (WINDOWS && absolute.startsWith("\\\\") && !isInside(workspace, absolute)) return absolute;
  return realPath(absolute) ?? followLinks(absolute);
}

function realPath(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) && realpathSync.native(path);
  } catch {
    return undefined;
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function followLinks(path: string, linksLeft = MAX_LINKS): string {
  const { root } = parse(path);
  const names = path.slice(root.length).split(sep);
  let current = root;
  for (const [index, name] of names.entries()) {
    const next = name === ".." ? dirname(current) : join(current, name);
    const target = linksLeft > 0 ? linkTarget(next) : undefined;
    if (target !== undefined) {
      const start = isAbsolute(target) ? [target] : [current, target];
      return followLinks([...start, ...names.slice(index + 1)].join(sep), linksLeft - 1);
    }
    // Where letter case is ignored or short names exist, only the OS knows the true spelling.
    current = process.platform === "linux" ? next : (realPath(next) ?? next);
  }
  return current;
}

export function judgePath(path: string, access: Access, scope: Scope): Effect {
  const real = resolvePath(scope.workspace, path);
  if (!isInside(scope.workspace, real)) return asks("outside_workspace", path);
  if (access === "list") return READ;

  const inside = normalize(relative(scope.workspace, real));
  if (access === "write" && RECORDS.test(inside)) return blocks("own_records", path);
  if (isSecretFile(path) || isSecretFile(real) || isInOwnHome(real, scope)) return asks("secret_file", path);
  if (access === "read") return READ;
  return asks(GIT_FOLDER.test(inside) ? "protected_folder" : "changes_file", path);
}

/** For a tool that changes a file's bytes. Package managers such as pnpm share them between projects by hard links. */
export function judgeRewrite(path: string, scope: Scope): Effect {
  const verdict = judgePath(path, "write", scope);
  if (isGrave(verdict) || !hasOtherNames(resolvePath(scope.workspace, path))) return verdict;
  return asks("outside_workspace", `${path}, a hard link that may share its bytes with a file`);
}

function hasOtherNames(real: string): boolean {
  const stats = existsSync(real) ? lstatSync(real) : undefined;
  return stats?.isFile() ? stats.nlink > 1 : false;
}

/** The home folder holds keys and grants, and may lie in the workspace. */
function isInOwnHome(real: string, { workspace, home }: Scope): boolean {
  const realHome = resolvePath(workspace, home);
  return isInside(realHome, real) && !isInside(realHome, workspace);
}
