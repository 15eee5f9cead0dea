import { isAddedFolder, isBelow, type Key } from "../snapshots/names.ts";
import { isFolder, type Transition } from "../snapshots/state.ts";

/** A call that writes. Without `keys` it is a command, and may change anything. */
export type Writer = {
  callId: string;
  keys?: Key[];
  /** When it began. */
  since?: number;
  /** What a command is known to change, and what it hands to programs whose effect is unknown. */
  targets?: Key[];
  mentions?: Key[];
  /** Those of both that did not exist when it began. */
  fresh?: Key[];
  /** The mentions that it is expected to change. A file that a program only runs or reads is not among them. */
  altered?: Key[];
  /** Its git subcommands. */
  git?: string[];
};

/**
 * `named` changes were asked of a tool by path. A `command` named the change, or was too quick to leave time for anyone
 * else. What changed `meanwhile` is only known to have done so while a longer one ran.
 */
export type Author =
  { by: "named" | "command" | "meanwhile"; callId?: string } | { by: "unclear" | "other"; callId?: undefined };

/** All that was running when a change was made, and the latest time at which it can have been. */
export type Moment = { running: readonly Writer[]; background: boolean; at: number };

const QUICK_MS = 2000;

export function authorOf(change: Transition, { running, background, at }: Moment): Author {
  const naming = running.filter((writer) => names(writer, change));
  if (naming.length > 0) return { by: "named", callId: onlyCall(naming) };
  const commands = running.filter((writer) => !writer.keys);
  if (commands.length === 0) return { by: background ? "unclear" : "other" };
  const likely = commands.filter((command) => isQuick(command, at) || commandNames(command, change));
  return likely.length > 0
    ? { by: "command", callId: onlyCall(likely) }
    : { by: "meanwhile", callId: onlyCall(commands) };
}

function isQuick({ since }: Writer, at: number): boolean {
  return since === undefined || at - since < QUICK_MS;
}

/** Whatever writes a file also makes the folders above it. */
function names({ keys = [] }: Pick<Writer, "keys">, { key, from, to }: Transition): boolean {
  return keys.some((named) => named === key || (from === "absent" && isFolder(to) && isBelow(key, named)));
}

/** Naming a folder that the person may be working in, as `pytest tests` does, does not name all that is written there. */
function commandNames({ targets = [], altered = [], fresh = [] }: Writer, change: Transition): boolean {
  const holds = (folder: Key): boolean => isBelow(folder, change.key);
  const removes = change.to === "absent" && targets.some((target) => holds(target) && !isAddedFolder(target));
  return removes || fresh.some(holds) || [targets, altered, fresh].some((keys) => names({ keys }, change));
}

function onlyCall(writers: readonly Writer[]): string | undefined {
  return writers.length === 1 ? writers[0]?.callId : undefined;
}
