import { existsSync, mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { findProgram } from "../../system/process-environment.ts";
import { findRepository } from "./sandbox-git.ts";

export type Folders = { workspace: string; home: string };

/**
 * What a command may do at and under `path`. The deepest rule wins, then the later. What has no rule can be read.
 * `create` makes a missing folder first, since bubblewrap can only apply a rule to what exists.
 * `movable` leaves the folders above it free to be renamed, and files free to be moved into them.
 */
export type Rule = { path: string; access: "write" | "read" | "none"; create?: boolean; movable?: boolean };

const CACHE = process.platform === "darwin" ? "Library/Caches" : process.env.XDG_CACHE_HOME || ".cache";

/** By the program that uses them, relative to the user's folder. */
const PACKAGE_CACHES: Record<string, string[]> = {
  npm: [".npm", `${CACHE}/node-gyp`],
  corepack: [`${CACHE}/node/corepack`],
  pnpm: [process.platform === "darwin" ? "Library/pnpm/store" : ".local/share/pnpm/store", `${CACHE}/pnpm`],
  yarn: [".yarn/berry", `${CACHE}/yarn`],
  bun: [".bun/install/cache"],
  deno: [`${CACHE}/deno`],
  pip3: [`${CACHE}/pip`],
  uv: [`${CACHE}/uv`],
  poetry: [`${CACHE}/pypoetry`],
  cargo: [".cargo/registry", ".cargo/git"],
  go: ["go/pkg", `${CACHE}/go-build`],
  mvn: [".m2/repository"],
  java: [".gradle/caches", ".gradle/wrapper", ".gradle/daemon", ".gradle/native", ".gradle/.tmp"],
  dotnet: [".nuget/packages"],
  composer: [`${CACHE}/composer`],
  pwsh: [".cache/powershell"],
};

const CACHE_VARIABLES = [
  "npm_config_cache",
  "NPM_CONFIG_CACHE",
  "PIP_CACHE_DIR",
  "UV_CACHE_DIR",
  "GOCACHE",
  "GOMODCACHE",
];

const CREDENTIALS = [
  ...[".ssh", ".gnupg", ".netrc", ".git-credentials", ".config/git/credentials", ".password-store"],
  ...[".aws", ".azure", ".config/gcloud", ".kube", ".docker", ".config/gh", ".config/glab-cli", ".vault-token"],
  ...[".pypirc", ".cargo/credentials.toml", ".gem/credentials", ".cache/huggingface/token"],
  ...[".local/share/keyrings", ".local/share/kwalletd", "Library/Keychains"],
  ...[".mozilla", ".config/google-chrome", ".config/chromium"],
  ...[".longhaul", ".codex", ".claude", ".pi", ".dsh", ".local/share/opencode"],
];

/** Whoever reaches one of these can have a program started outside the sandbox. */
function controlSockets(): string[] {
  const user = process.getuid?.();
  const addresses = [process.env.DOCKER_HOST, process.env.DBUS_SESSION_BUS_ADDRESS, process.env.TMUX];
  return [
    ...["/run/dbus", "/run/systemd/private", `/run/user/${user}`, "/run/screen", "/run/snapd.socket"],
    ...["/var/run/docker.sock", "/run/docker", "/run/containerd", "/run/podman", "/run/libvirt"],
    ...["/tmp/.X11-unix", `/tmp/tmux-${user}`],
    ...fromEnvironment(["XDG_RUNTIME_DIR", "SSH_AUTH_SOCK", "CODEX_HOME"]),
    // A link, to a socket that may lie elsewhere.
    resolve(homedir(), process.env.CODEX_HOME ?? ".codex", "app-server-control/app-server-control.sock"),
    ...addresses.flatMap((address) => address?.match(/^(?:unix:\/\/|unix:path=)?(\/[^,;]+)/)?.[1] ?? []),
  ];
}

export function sandboxRules({ workspace, home }: Folders, nestedGitFolders: string[]): Rule[] {
  const inUserFolder = (path: string): string => resolve(homedir(), path);
  const caches = Object.entries(PACKAGE_CACHES).flatMap(([program, paths]) => {
    const create = findProgram(program) !== undefined;
    return paths.map((path): Rule => ({ path: inUserFolder(path), access: "write", create }));
  });
  return [
    // The user's folder can itself lie in the temporary one.
    ...allow("read", [homedir(), inUserFolder(".gitconfig"), inUserFolder(".config/git")]),
    ...allow("write", ["/tmp", "/var/tmp", tmpdir(), ...fromEnvironment(CACHE_VARIABLES)]),
    ...caches,
    ...allow("none", [...CREDENTIALS.map(inUserFolder), ...controlSockets()]),
    { path: workspace, access: "write" },
    { path: join(workspace, ".agent"), access: "read" },
    ...gitRules(workspace),
    ...nestedGitFolders.flatMap(settingsRules).map((rule) => ({ ...rule, movable: true })),
    { path: home, access: "none", create: true },
  ];
}

export function createFolders(rules: Rule[]): void {
  for (const { path } of rules.filter((rule) => rule.create)) {
    try {
      mkdirSync(path, { recursive: true, mode: 0o700 });
    } catch {
      // Where we cannot make it, no command can either.
    }
  }
}

function allow(access: Rule["access"], paths: string[]): Rule[] {
  return paths.map((path) => ({ path, access }));
}

function fromEnvironment(names: string[]): string[] {
  return names.map((name) => process.env[name] ?? "").filter((path) => isAbsolute(path));
}

/** Commits need the repository's data. */
function gitRules(workspace: string): Rule[] {
  const { data, pointers, gitFolders } = findRepository(workspace);
  return [...allow("write", data), ...allow("read", pointers), ...gitFolders.flatMap(settingsRules)];
}

/** Hooks and settings name programs that git runs later, outside the sandbox. */
function settingsRules(gitFolder: string): Rule[] {
  const files = ["config", "config.worktree", "commondir"].map((name) => join(gitFolder, name));
  return [
    ...allow("read", files),
    { path: join(gitFolder, "hooks"), access: "read", create: existsSync(join(gitFolder, "objects")) },
  ];
}
