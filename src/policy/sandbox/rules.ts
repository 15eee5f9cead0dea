import { existsSync, mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { findProgram, type LaneView } from "../../system/index.ts";
import { agentAccess } from "./agent.ts";
import { isWithin } from "./entries.ts";
import { findRepository } from "./git.ts";
import type { SandboxRule, Substitute } from "./order.ts";
import { realPath } from "./order.ts";
import type { AllowedPath } from "./reach.ts";
import { writablePaths } from "./reach.ts";
import { PRIVATE_FOLDERS } from "./temporary.ts";

/** The folders from which a sandbox's rules are derived. */
export type SandboxLayout = {
  workdir: string;
  /** The lane that `workdir` is. */
  lane?: LaneView;
  home: string;
  /** The files that the person has given the session. */
  attachments?: string;
  /** The session's folder of temporary files. */
  temporary: string;
  /** The session's entries in the real temporary folders. */
  claimed: string[];
  reach: AllowedPath[];
  nestedGitFolders(folder: string): string[];
  /** What the process of Pi or dsh needs, also where that lies in a hidden folder. */
  opened?: AllowedPath[];
  /** It is for an ACP agent's own process, with the variables that the person set for it. */
  agent?: { env: Record<string, string> };
};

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
  ...[".longhaul", ".codex", ".claude", ".pi", ".dsh", ".local/share/opencode"],
];

const CHROMIUMS = ["chromium", "google-chrome", "google-chrome-beta", "google-chrome-unstable", "microsoft-edge"];

/** These hold cookies and passwords, or are locked by a running program. A command gets an empty one under bubblewrap. */
const LINUX_PROFILES = [
  ...[...CHROMIUMS, "BraveSoftware", "vivaldi", "opera", "mozilla"].flatMap((name) => [
    `.config/${name}`,
    `.cache/${name}`,
  ]),
  ...["chromium", "google-chrome"].flatMap((name) => [`.config/${name}-headless`, `.cache/${name}-headless`]),
  ...[".mozilla", ".thunderbird", ".librewolf", ".pki", ".local/share/pki", ".config/libreoffice"],
  ...["snap/chromium", "snap/firefox"],
  ...["org.mozilla.firefox", "org.chromium.Chromium", "com.google.Chrome"].map((name) => `.var/app/${name}`),
];

const MACOS_PROFILES = [
  ...[
    "Google",
    "Chromium",
    "Microsoft Edge",
    "BraveSoftware",
    "Vivaldi",
    "com.operasoftware.Opera",
    "Arc",
    "Firefox",
  ].flatMap((name) => [`Library/Application Support/${name}`, `Library/Caches/${name}`]),
  ...["Library/Safari", "Library/Containers/com.apple.Safari", "Library/Cookies", "Library/HTTPStorages"],
];

/** Where programs keep settings, caches and state, by the variable that can move each. */
const STATE_FOLDERS = {
  XDG_CONFIG_HOME: ".config",
  XDG_CACHE_HOME: ".cache",
  XDG_DATA_HOME: ".local/share",
  XDG_STATE_HOME: ".local/state",
};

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

export function sandboxRules(layout: SandboxLayout, platform: NodeJS.Platform): SandboxRule[] {
  const { workdir, lane, home, temporary, claimed, nestedGitFolders } = layout;
  const { places, profiles } = platform === "darwin" ? macosRules() : linuxRules(temporary);
  const agent = layout.agent && agentAccess(layout.agent.env, Object.keys(STATE_FOLDERS));
  const caches = Object.entries(PACKAGE_CACHES).flatMap(([program, paths]) => {
    const create = findProgram(program) !== undefined;
    return paths.map((path): SandboxRule => ({ path: inUserFolder(path), access: "write", create }));
  });
  const hidden = [
    ...profiles,
    ...allow("none", [...CREDENTIALS.map(inUserFolder), ...controlSockets(), dirname(temporary)]),
  ].filter(({ path }) => !agent?.needs(path));
  const guarded = [home, ...hidden.map(({ path }) => path)].map(realPath);
  const { folders, parents, neighbours } = writablePaths(
    layout.reach.filter(({ path }) => !guarded.some((folder) => isWithin(folder, path))),
  );
  const substitute = lane && platform === "linux" ? ownUserFolder(temporary) : undefined;
  const repositories = [workdir, ...folders];
  return [
    // The user's folder can itself lie in the temporary one.
    ...(agent?.rules ?? [...places, { path: homedir(), access: "read", substitute } as const]),
    ...allow("read", neighbours),
    ...allow("write", [...parents, ...folders, ...claimed]),
    ...fromEnvironment(CACHE_VARIABLES).map((path): SandboxRule => ({ path, access: "write", create: true })),
    ...allow("read", [inUserFolder(".gitconfig"), inUserFolder(".config/git")]),
    ...caches,
    // Even where the person's folder lies in one that commands may write, such as the temporary one.
    ...allow("read", lane ? [lane.top.original, lane.workspace] : []),
    ...hidden,
    ...allow("read", lane ? [lane.top.path] : []),
    ...allow("write", [workdir, join(temporary, "tmp")]),
    { path: join(workdir, ".agent"), access: "read" },
    ...gitRules(workdir).filter(({ path }) => !lane || isWithin(lane.top.path, path)),
    ...folders.flatMap(gitRules),
    ...parents.flatMap(gitRules).filter(({ access }) => access === "read"),
    ...repositories
      .flatMap(nestedGitFolders)
      .flatMap(settingsRules)
      .map((rule) => ({ ...rule, movable: true })),
    { path: home, access: "none", create: true },
    ...allow("read", layout.attachments ? [layout.attachments] : []).map((rule) => ({ ...rule, reopens: true })),
    ...(layout.opened ?? []).map(({ path, access }) => ({ path: realPath(path), access, reopens: true })),
  ];
}

/** Programs can add to the usual places, but what they add is the session's alone and never runs outside it. */
function linuxRules(temporary: string): { places: SandboxRule[]; profiles: SandboxRule[] } {
  const inState = (name: string): string => join(temporary, "state", name.replaceAll("/", "-"));
  const temporaries = [...PRIVATE_FOLDERS].map(
    ([path, part]): SandboxRule => ({ path, access: "read", substitute: { folder: join(temporary, part) } }),
  );
  const states = Object.entries(STATE_FOLDERS).map(([variable, usual]): SandboxRule => {
    const [path = inUserFolder(usual)] = fromEnvironment([variable]);
    return { path, access: "read", create: true, substitute: { folder: inState(usual), showsAll: true } };
  });
  const profiles = LINUX_PROFILES.flatMap((name) => {
    const create = name === ".mozilla" && ["firefox", "firefox-esr"].some(findProgram);
    return placesOf(name).map(
      (path): SandboxRule => ({ path, access: "none", create, substitute: { folder: inState(name) } }),
    );
  });
  return { places: [...temporaries, ...states], profiles };
}

/** Some test tools keep scratch files in the user's folder. Nobody is there to let a lane's check out, so it gets its own. */
function ownUserFolder(temporary: string): Substitute {
  return { folder: join(temporary, "state", "user"), showsAll: true };
}

/** Where a path under the user's folder usually is, and where a variable has moved it. */
function placesOf(name: string): string[] {
  const moved = Object.entries(STATE_FOLDERS)
    .filter(([, usual]) => name.startsWith(`${usual}/`))
    .flatMap(([variable, usual]) => fromEnvironment([variable]).map((path) => join(path, name.slice(usual.length))));
  return [inUserFolder(name), ...moved];
}

/** Seatbelt cannot put one folder in place of another. Apple's tools ignore TMPDIR, and keep caches in the `C` beside it. */
function macosRules(): { places: SandboxRule[]; profiles: SandboxRule[] } {
  const cache = tmpdir().endsWith("/T") ? [join(tmpdir(), "../C")] : [];
  return {
    places: allow("write", [...PRIVATE_FOLDERS.keys(), tmpdir(), ...cache]),
    profiles: allow("none", MACOS_PROFILES.map(inUserFolder)),
  };
}

function inUserFolder(path: string): string {
  return resolve(homedir(), path);
}

export function createFolders(rules: SandboxRule[]): void {
  for (const { path } of rules.filter((rule) => rule.create)) {
    try {
      mkdirSync(path, { recursive: true, mode: 0o700 });
    } catch {
      // Where we cannot make it, no command can either.
    }
  }
}

function allow(access: SandboxRule["access"], paths: string[]): SandboxRule[] {
  return paths.map((path) => ({ path, access }));
}

function fromEnvironment(names: string[]): string[] {
  return names.map((name) => process.env[name] ?? "").filter((path) => isAbsolute(path));
}

/** Commits need the repository's data. */
function gitRules(workdir: string): SandboxRule[] {
  const { data, pointers, gitFolders } = findRepository(workdir);
  return [...allow("write", data), ...allow("read", pointers), ...gitFolders.flatMap(settingsRules)];
}

/** Hooks and settings name programs that git runs later, outside the sandbox. */
function settingsRules(gitFolder: string): SandboxRule[] {
  const files = ["config", "config.worktree", "commondir"].map((name) => join(gitFolder, name));
  return [
    ...allow("read", files),
    { path: join(gitFolder, "hooks"), access: "read", create: existsSync(join(gitFolder, "objects")) },
  ];
}
