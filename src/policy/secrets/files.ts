import { readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { markedEncoding } from "../../system/index.ts";
import { isSecretFile } from "../paths.ts";
import { secretsOfFile } from "./formats.ts";
import type { Secret } from "./values.ts";

/** Folders are taken nearest first, so a huge workspace costs no more than a small one. */
const MAX_FOLDERS = 200;
/** A larger file is read only when a call is about to show it. */
const MAX_UNASKED_BYTES = 1_000_000;
const SKIPPED_FOLDERS =
  /^(\.(git|hg|svn|agent|cache|next|tox|\w+_cache)|node_modules|vendor|\.?venv|__pycache__|dist|build|target|coverage)$/;
/** These may be read without asking, and often hold a secret among their settings. */
const MAY_HOLD_SECRETS =
  /^(\.?mcp\.json|pip\.(conf|ini)|\.yarnrc\.yml|auth\.json|(.*[._-])?(service[_-]?account(?!.*(example|sample)).*|credentials|secrets?)\.(json|ya?ml|toml|ini|properties))$/i;

/** Where programs keep the credentials that they print when asked for their settings. */
const IN_HOME = `.npmrc .yarnrc.yml .pypirc .netrc _netrc .pgpass .my.cnf .git-credentials .pip/pip.conf
  .config/pip/pip.conf .config/gh/hosts.yml .config/git/credentials .aws/credentials .docker/config.json .kube/config
  .cargo/credentials.toml .gem/credentials .gradle/gradle.properties .terraform.d/credentials.tfrc.json
  .config/gcloud/application_default_credentials.json .cache/huggingface/token AppData/Roaming/pip/pip.ini`.split(
  /\s+/,
);

export function credentialFiles(longhaulHome?: string): string[] {
  const { NPM_CONFIG_USERCONFIG, PIP_CONFIG_FILE, GOOGLE_APPLICATION_CREDENTIALS } = process.env;
  const named = [NPM_CONFIG_USERCONFIG, PIP_CONFIG_FILE, GOOGLE_APPLICATION_CREDENTIALS].flatMap((path) => path || []);
  if (longhaulHome) named.push(join(longhaulHome, "keys.json"));
  const home = homedir();
  return [...IN_HOME.map((path) => join(home, path)), ...named, "/etc/pip.conf"];
}

/** Each method gives the secrets of the files that are new, or have changed since it last read them. */
export type SecretFiles = { inWorkspace(): Secret[]; at(paths: string[]): Secret[] };

export function watchSecretFiles(workdir: string): SecretFiles {
  const folders = new Set([workdir]);
  const files = new Set<string>();
  const stamps = new Map<string, { ctimeMs: number; size: number }>();

  function changed(path: string, maxBytes = Number.POSITIVE_INFINITY): Stats | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.size > maxBytes) return undefined;
    const { ctimeMs, size } = stats;
    const stamp = stamps.get(path);
    if (stamp?.ctimeMs === ctimeMs && stamp.size === size) return undefined;
    // The file system's clock is coarse: what changed a moment ago can change again under the same stamp.
    if (Date.now() - ctimeMs > 20) stamps.set(path, { ctimeMs, size });
    return stats;
  }

  function list(folder: string): void {
    // A rule such as `.aws/credentials` names one folder at most, and a whole path is slow to match.
    const parent = basename(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      if (entry.isDirectory()) {
        const room = folders.size < MAX_FOLDERS || folder === workdir;
        if (room && !SKIPPED_FOLDERS.test(name)) folders.add(`${folder}/${name}`);
      } else if (isSecretFile(`${parent}/${name}`) || MAY_HOLD_SECRETS.test(name)) {
        files.add(`${folder}/${name}`);
      }
    }
  }

  function secretsIfChanged(path: string, maxBytes?: number): Secret[] {
    const text = unlessUnreadable(() => (changed(path, maxBytes)?.isFile() ? decode(readFileSync(path)) : ""));
    return text ? secretsOfFile(path, text) : [];
  }

  return {
    inWorkspace() {
      for (const folder of folders) unlessUnreadable(() => changed(folder) && list(folder));
      return [...files].flatMap((path) => secretsIfChanged(path, MAX_UNASKED_BYTES));
    },
    at: (paths) => paths.flatMap((path) => secretsIfChanged(path)),
  };
}

/** What we may not read, a tool cannot read either. */
function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function decode(bytes: Buffer): string {
  // Without its zeros, UTF-32 and unmarked UTF-16 read as ASCII does.
  const encoding = markedEncoding(bytes);
  return new TextDecoder(encoding?.includes("16") ? encoding : undefined).decode(bytes).replaceAll("\0", "");
}
