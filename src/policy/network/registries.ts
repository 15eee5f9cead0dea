import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { parseHost } from "../../protocol/index.ts";
import { decodeText } from "../../system/index.ts";

/** Gives the parts of a settings file that name registries. */
type Reader = (text: string) => string[];

/** `own` are the files of the person and of the system. `project` are relative to the workspace. */
type Source = { own: (string | undefined)[]; project: string[]; read: Reader };

const LARGEST_FILE = 1_000_000;

const VARIABLES =
  /^((p?npm|bun)_config_(.*:)?registry|YARN_(NPM_)?REGISTRY(_SERVER)?|COREPACK_NPM_REGISTRY|(PIP|UV)_(EXTRA_|DEFAULT_)?INDEX(_URL)?|(PIP|UV)_FIND_LINKS|CARGO_REGISTRIES_\w+_INDEX|GOPROXY|GOSUMDB)$/i;

function sources(env: NodeJS.ProcessEnv): Source[] {
  const user = (path: string): string => join(homedir(), path);
  const config = (path: string): string => join(env.XDG_CONFIG_HOME || user(".config"), path);
  const cargo = env.CARGO_HOME || user(".cargo");
  return [
    {
      own: [
        ...[env.npm_config_userconfig, env.NPM_CONFIG_USERCONFIG, user(".npmrc"), user(".yarnrc"), config("pnpm/rc")],
        ...[env.npm_config_globalconfig, env.NPM_CONFIG_GLOBALCONFIG, "/etc/npmrc", "/usr/local/etc/npmrc"],
        join(dirname(process.execPath), "../etc/npmrc"),
      ],
      project: [".npmrc", ".yarnrc"],
      read: matches(/^[ \t]*"?(?:@\S+:)?registry"?[ \t=]+(.*)/gm),
    },
    {
      own: [user(".yarnrc.yml"), config("pnpm/config.yaml")],
      project: [".yarnrc.yml", "pnpm-workspace.yaml"],
      read: fields(parseYaml, /(^|\.)npmRegistryServer$|^registry$|^registries\./),
    },
    {
      own: [user(".bunfig.toml"), config(".bunfig.toml")],
      project: ["bunfig.toml"],
      read: fields(parseToml, /^install\.(registry|scopes)/),
    },
    {
      own: [
        env.PIP_CONFIG_FILE,
        config("pip/pip.conf"),
        user(".pip/pip.conf"),
        "/etc/pip.conf",
        "/etc/xdg/pip/pip.conf",
      ],
      project: ["requirements.txt", "requirements-dev.txt", ".venv/pip.conf"],
      // A value goes on in the indented lines below it.
      read: matches(
        /^[ \t]*(?:-i|-f|(?:--)?(?:extra[-_])?index[-_]url|(?:--)?find[-_]links)\b(.*(?:\r?\n[ \t]+https?:.*)*)/gm,
      ),
    },
    {
      own: [env.UV_CONFIG_FILE, config("uv/uv.toml"), "/etc/uv/uv.toml"],
      project: ["uv.toml", "pyproject.toml", "Pipfile"],
      read: fields(
        parseToml,
        /^(tool\.(uv|poetry|pdm)\.)?(pip\.)?((index|source)\.url|(extra-)?index-url|find-links)$/,
      ),
    },
    {
      own: [join(cargo, "config.toml"), join(cargo, "config")],
      project: [".cargo/config.toml", ".cargo/config"],
      read: fields(parseToml, /^registries\..+\.index$|^source\..+\.registry$/),
    },
    { own: [env.GOENV, config("go/env")], project: [], read: matches(/^GO(?:PROXY|SUMDB)=(.*)/gm) },
    { own: [user(".m2/settings.xml")], project: ["pom.xml", ".mvn/settings.xml"], read: mavenUrls },
    {
      own: [user(".gradle/init.gradle"), user(".gradle/init.gradle.kts")],
      project: ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
      read: matches(/^[ \t]*maven\s*(?:\(|\{[^}]*?\burl\b)(.*)/gm),
    },
  ];
}

/** The registries that the person's package managers are set to use, each as `name:port`. */
export async function configuredRegistries(workspace?: string): Promise<string[]> {
  const { env } = process;
  const files = sources(env).flatMap(({ own, project, read }) =>
    [...own, ...(workspace ? project.map((path) => join(workspace, path)) : [])].map(async (path) =>
      // A file that is missing or broken gives its own program no registry either.
      path ? readSettings(path, read).catch(() => []) : [],
    ),
  );
  const values = Object.entries(env).flatMap(([name, value = ""]) => (VARIABLES.test(name) ? [value] : []));
  const settings = [...values, ...(await Promise.all(files)).flat()];
  return [...new Set(settings.flatMap((setting) => hostsIn(expanded(setting, env))))].sort();
}

async function readSettings(path: string, read: Reader): Promise<string[]> {
  const stats = await stat(path);
  return stats.isFile() && stats.size <= LARGEST_FILE ? read((await decodeText(await readFile(path))).text) : [];
}

function matches(pattern: RegExp): Reader {
  return (text) => [...text.matchAll(pattern)].map(([, value = ""]) => value.replace(/\s[#;].*/g, ""));
}

/** The strings whose dotted path matches. Positions in a list are no part of a path. */
function fields(parse: (text: string) => unknown, wanted: RegExp): Reader {
  function walk(value: unknown, path: string[]): string[] {
    if (typeof value === "string") return wanted.test(path.join(".")) ? [value] : [];
    return Object.entries(value ?? {}).flatMap(([key, inner]) =>
      walk(inner, Array.isArray(value) ? path : [...path, key]),
    );
  }
  return (text) => walk(parse(text), []);
}

/** Where a project publishes is not where it installs from. */
function mavenUrls(text: string): string[] {
  const active = text.replace(/<!--.*?-->|<distributionManagement>.*?<\/distributionManagement>/gs, "");
  const places = active.match(/<(mirror|repository|pluginRepository)>.*?<\/\1>/gs) ?? [];
  return places.flatMap(matches(/<url>([^<]*)/g));
}

function expanded(setting: string, env: NodeJS.ProcessEnv): string {
  return setting.replace(/\$\{(?:env\.)?(\w+)(?::?-([^}]*))?\}/g, (_, name, fallback = "") => env[name] || fallback);
}

function hostsIn(setting: string): string[] {
  const urls = (setting.match(/https?:\/\/[^\s"',|]+/gi) ?? []).filter((url) => URL.canParse(url));
  return urls
    .map((url) => new URL(url))
    .filter(({ hostname }) => !hostname.includes("*"))
    .flatMap(
      ({ hostname, port, protocol }) => parseHost(`${hostname}:${port || (protocol === "http:" ? 80 : 443)}`) ?? [],
    );
}
