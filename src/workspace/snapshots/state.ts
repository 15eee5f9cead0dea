import type { GapCause, PathChange } from "../../protocol/index.ts";
import { type Key, shown } from "./names.ts";

/** All that undo restores of one path. It is one string, so that it is cheap to keep and compares with `===`. */
export type State =
  "absent" | `file ${string} ${string}` | `folder ${string}` | `link ${string}` | `unsaved ${GapCause} ${string}`;

export type Parsed =
  | { kind: "absent" }
  | { kind: "file"; mode: string; object: string }
  | { kind: "folder"; mode: string }
  | { kind: "link"; target: string }
  | { kind: "unsaved"; why: GapCause };

export type Transition = { key: Key; from: State; to: State };

export function parseState(state: State): Parsed {
  const [kind, first = "", second = ""] = state.split(" ");
  switch (kind) {
    case "file":
      return { kind, mode: first, object: second };
    case "folder":
      return { kind, mode: first };
    case "link":
      return { kind, target: state.slice("link ".length) };
    case "unsaved":
      return { kind, why: first as GapCause };
    default:
      return { kind: "absent" };
  }
}

/** The id of the saved copy, if it is a file's state. */
export function objectsOfState(state: State): string[] {
  return state.startsWith("file") ? [state.slice(state.lastIndexOf(" ") + 1)] : [];
}

export function isFolder(state: State): boolean {
  return state.startsWith("folder");
}

export function isUnsaved(state: State): boolean {
  return state.startsWith("unsaved");
}

/** A folder such as `node_modules` that came or went. It is named, and is no reason to call the person. */
export function isByProduct({ from, to }: Transition): boolean {
  return [from, to].every((state) => state === "absent" || state.startsWith("unsaved regenerable"));
}

/** Whether it destroyed something of which there is no copy. A socket or a pipe holds nothing. */
export function isLoss({ from, to }: Transition): boolean {
  return (
    from.startsWith("unsaved large") || (to === "absent" && isUnsaved(from) && !from.startsWith("unsaved special"))
  );
}

export function describeTransition({ key, from, to }: Transition): PathChange {
  const { kind } = parseState(to === "absent" ? from : to);
  const change = from === "absent" ? "added" : to === "absent" ? "deleted" : "edited";
  return { path: shown(key), kind: kind === "absent" ? "file" : kind, change };
}

export function isFileOrLink(state: State): boolean {
  return state.startsWith("file") || state.startsWith("link");
}
