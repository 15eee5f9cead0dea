import { isBelow, type Key } from "./names.ts";
import { isFolder, type Transition } from "./state.ts";

/** A call that writes. Without `keys` it may change anything. */
export type Writer = { callId: string; keys?: Key[] };

/** `named` changes were asked for by path. A `command` is only known to have been running at the time. */
export type Author = { by: "named" | "command"; callId?: string } | { by: "unclear" | "other"; callId?: undefined };

/** Who made a change, given all that was running when it was made. */
export function authorOf(change: Transition, running: readonly Writer[], background: boolean): Author {
  const naming = running.filter((writer) => names(writer, change));
  if (naming.length > 0) return { by: "named", callId: onlyCall(naming) };
  const commands = running.filter((writer) => !writer.keys);
  if (commands.length > 0) return { by: "command", callId: onlyCall(commands) };
  return { by: background ? "unclear" : "other" };
}

/** A tool that writes a file also makes the folders above it. */
function names({ keys = [] }: Writer, { key, from, to }: Transition): boolean {
  return keys.some((named) => named === key || (from === "absent" && isFolder(to) && isBelow(key, named)));
}

function onlyCall(writers: readonly Writer[]): string | undefined {
  return writers.length === 1 ? writers[0]?.callId : undefined;
}
