import { existsSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute } from "node:path";
import { findProgram, SEATBELT } from "../../system/index.ts";
import type { PrivateNetwork } from "../network/private-network.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { entriesOf, entryStats, identityOf } from "./entries.ts";
import type { SandboxRule } from "./order.ts";
import { opensRealTmp } from "./reach.ts";
import { createFolders, type SandboxLayout, sandboxRules } from "./rules.ts";
import { seatbeltProfile } from "./seatbelt.ts";

export type Sandbox = {
  /** Goes before a program's own command line. */
  argv: [string, ...string[]];
  hidesProcesses: boolean;
  hasOwnTmp: boolean;
  /** False once a path that it guards has appeared or been replaced, as by `git init` or `git config`. */
  isCurrent(): boolean;
};

/** These look names up for whoever reaches their sockets, and a name can carry data out. */
const RESOLVERS = ["/run/systemd/resolve", "/run/nscd", "/run/avahi-daemon"];

/** An `offline` sandbox has a loopback of its own, or else shares that of `network`. */
export function createSandbox(layout: SandboxLayout, offline: boolean, network?: PrivateNetwork): Sandbox {
  const resolvers = offline && process.platform === "linux" ? RESOLVERS : [];
  const rules = [
    ...sandboxRules(layout, process.platform),
    ...resolvers.map((path): SandboxRule => ({ path, access: "none" })),
  ];
  createFolders(rules);
  // Taken before the rules are applied, so that a change in between counts as one.
  const watched = worthWatching(rules).map((rule) => ({ rule, was: stateOf(rule) }));
  const isCurrent = (): boolean => watched.every(({ rule, was }) => stateOf(rule) === was);

  if (process.platform === "darwin") {
    return {
      argv: [SEATBELT, "-p", seatbeltProfile(rules, offline)],
      hidesProcesses: false,
      hasOwnTmp: false,
      isCurrent,
    };
  }
  const argv: Sandbox["argv"] = [
    findProgram("bwrap") ?? "bwrap",
    ...(offline && !network ? ["--unshare-net"] : []),
    ...bubblewrapArguments(rules, wantedPaths(layout), layout.lane),
  ];
  return {
    argv: network?.enter(argv) ?? argv,
    hidesProcesses: true,
    hasOwnTmp: !opensRealTmp(layout.reach),
    isCurrent,
  };
}

/** These say where Longhaul was started and where its own temporary files go, not what a command needs. */
const INCIDENTAL = /^(PWD|OLDPWD|INIT_CWD|TMPDIR|TEMP|TMP)$/;

/** What commands need although it may lie in the real /tmp: programs, what variables name, and where links lead. */
function wantedPaths({ workdir, reach }: SandboxLayout): string[] {
  const values = Object.entries(process.env).flatMap(([name, value = ""]) => (INCIDENTAL.test(name) ? [] : [value]));
  return [
    ...values.flatMap((value) => value.split(delimiter)).filter((path) => isAbsolute(path) && existsSync(path)),
    ...entriesOf(workdir).filter((path) => entryStats(path)?.isSymbolicLink()),
    ...reach.map(({ path }) => path),
    process.execPath,
  ];
}

/**
 * Each watched rule costs every command a `stat`. A missing path is covered by watching the folder that would hold it.
 */
function worthWatching(rules: SandboxRule[]): SandboxRule[] {
  const folders = new Set(rules.filter(({ substitute }) => substitute?.showsAll).map(({ path }) => path));
  return rules.filter(({ path }) => !folders.has(dirname(path)) || existsSync(path));
}

function stateOf({ path, substitute }: SandboxRule): string | undefined {
  const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  // Its entries are mounted one by one, so a new one counts.
  return stats && `${identityOf(path, stats)} ${substitute?.showsAll && stats.mtimeMs}`;
}
