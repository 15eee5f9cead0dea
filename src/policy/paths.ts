import { existsSync, lstatSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Access, Effect } from "../protocol/index.ts";
import { isAttachedFile, isInside, onDisk, resolvePath } from "../system/index.ts";
import { asks, blocks, needsOwnApproval, READ } from "./effects.ts";
import { isLinkedPackage, isPublicSystemFile } from "./shared-files.ts";

/** `workdir`, where work runs, and the added `folders` are real paths. `home` is Longhaul's home folder, not the person's. */
export type WorkArea = { workdir: string; home: string; folders?: readonly string[] };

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
/** After a link, `..` leads to the parent of its target. */
const CLIMBS_OUT = /(node_modules|site-packages).*[\\/]\.\.([\\/]|$)/s;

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

/** The workspace or the added folder that holds a real path. */
export function rootOf(real: string, { workdir, folders = [] }: WorkArea): string | undefined {
  return isInside(workdir, real) ? workdir : folders.find((folder) => isInside(folder, real));
}

/** What it means to do this to a path: one effect, or two for a secret outside the workspace. */
export function pathEffects(path: string, access: Access, scope: WorkArea): Effect[] {
  const real = resolvePath(scope.workdir, path);
  const root = rootOf(real, scope);
  const writes = access === "write" || access === "alter";
  const inside = root === undefined ? "" : normalize(relative(root, real));
  if (writes && RECORDS.test(inside)) return [blocks("own_records", path)];

  const effects: Effect[] = [];
  const isInHome = isInOwnHome(real, scope);
  const isGiven = isInHome && !writes && isAttachedFile(resolvePath(scope.home, scope.home), real);
  if (root === undefined && !isGiven && (writes || !isOpenToRead(path, real, access, scope))) {
    effects.push(asks("outside_workspace", path));
  }
  if ((access !== "list" && (isSecretFile(path) || isSecretFile(real))) || (isInHome && !isGiven)) {
    effects.push(asks("secret_file", path));
  }
  const ordinary = writes ? asks(GIT_FOLDER.test(inside) ? "protected_folder" : "changes_file", path) : READ;
  return (effects.length > 0 ? effects : [ordinary]).map((effect) => ({ ...effect, path: real, access }));
}

function isOpenToRead(path: string, real: string, access: Access, scope: WorkArea): boolean {
  // A program that is not understood may well edit the setting that it is given.
  if (isPublicSystemFile(real)) return access !== "mention" || !/\/etc(\/|$)/.test(real);
  const spelled = resolve(scope.workdir, onDisk(scope.workdir, path));
  return rootOf(spelled, scope) !== undefined && !CLIMBS_OUT.test(path) && isLinkedPackage(spelled, real);
}

/** For a tool that changes a file's bytes. Package managers such as pnpm share them between projects by hard links. */
export function rewriteEffects(path: string, scope: WorkArea): Effect[] {
  const effects = pathEffects(path, "write", scope);
  if (effects.some(needsOwnApproval) || !hasOtherNames(resolvePath(scope.workdir, path))) return effects;
  return [...effects, asks("outside_workspace", `${path}, a hard link that may share its bytes with a file`)];
}

function hasOtherNames(real: string): boolean {
  const stats = existsSync(real) ? lstatSync(real) : undefined;
  return stats?.isFile() ? stats.nlink > 1 : false;
}

/** The home folder holds keys and grants, and may lie in the workspace. */
export function isInOwnHome(real: string, { workdir, home }: WorkArea): boolean {
  const realHome = resolvePath(home, home);
  // A lane lies in it, and opens no more of it than itself.
  if (isInside(join(realHome, "lanes"), workdir)) return isInside(realHome, real) && !isInside(workdir, real);
  return isInside(realHome, real) && !isInside(realHome, workdir);
}
