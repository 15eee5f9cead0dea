import { homedir, tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { entriesOf, entryStats, isWithin } from "./entries.ts";
import type { SandboxRule } from "./order.ts";
import { PRIVATE_FOLDERS } from "./temporary.ts";

/** Of what is hidden from commands, the places where agents keep their logins. */
const LOGINS = [".codex", ".claude", ".pi", ".dsh", ".local/share/opencode", "Library/Keychains"];

/** These move an agent's own folder. */
const HOME_VARIABLES = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "QWEN_HOME", "OPENCODE_CONFIG_DIR"];

/** What the person's shell or desktop runs later, outside the sandbox. */
const RUN_LATER = [
  ...[".profile", ".bashrc", ".bash_profile", ".bash_login", ".zshrc", ".zshenv", ".zprofile", ".config/fish"],
  ...[".local/bin", ".config/autostart", ".config/systemd", "Library/LaunchAgents"],
];

/** Each costs a mount. */
const MOST_ENTRIES = 500;

/**
 * Nobody knows where an agent keeps its login and its state, so it may write wherever programs do: among the hidden
 * entries of the user's folder, in the temporary folders, and where its variables point. The person's documents and
 * other projects stay read-only. `needs` says whether a path that is hidden from commands must stay in its sight.
 */
export function agentAccess(
  env: Record<string, string>,
  stateVariables: string[],
): { rules: SandboxRule[]; needs(path: string): boolean } {
  const home = homedir();
  const inherited = [...stateVariables, ...HOME_VARIABLES].map((name) => process.env[name] ?? "");
  const given = Object.entries(env).flatMap(([name, value]) => (name === "PATH" ? [] : value));
  const named = [...inherited, ...given].filter((path) => isAbsolute(path));
  // A file is saved by putting another in its place, and a missing path has yet to be made.
  const folders = named
    .map((path) => (entryStats(path)?.isDirectory() ? path : dirname(path)))
    .filter((path) => dirname(path) !== path && !["/dev", "/proc"].some((folder) => isWithin(folder, path)));
  const documents = entriesOf(home)
    .filter((path) => !/^(\.|Library$)/.test(basename(path)) && !entryStats(path)?.isSymbolicLink())
    .slice(0, MOST_ENTRIES);
  const cache = tmpdir().endsWith("/T") ? [join(tmpdir(), "../C")] : [];

  const allow = (access: SandboxRule["access"], paths: string[]): SandboxRule[] =>
    paths.map((path) => ({ path, access }));
  const logins = LOGINS.map((name) => join(home, name));
  return {
    rules: [
      ...allow("write", [...PRIVATE_FOLDERS.keys(), tmpdir(), ...cache, home]),
      ...allow("read", [...documents, ...RUN_LATER.map((name) => join(home, name))]),
      ...allow("write", folders),
    ],
    needs: (hidden) => logins.includes(hidden) || named.some((path) => isWithin(hidden, path)),
  };
}
