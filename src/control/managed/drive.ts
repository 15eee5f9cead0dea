import { readMeta } from "../../agent/ledger/meta.ts";
import { loop } from "../../agent/loop/loop.ts";
import type { Turn } from "../../agent/loop/turn.ts";
import type { ManagedKind } from "../../protocol/managed.ts";
import type { TurnEnd } from "../../protocol/records.ts";
import { withRuntime } from "./launch.ts";
import { createRelay } from "./relay.ts";

/** One turn on Pi or dsh, which is started for it. The session's lock is held, so no second one can have the session. */
export function driveManaged(kind: ManagedKind, turn: Turn): Promise<TurnEnd> {
  const { history, folder } = turn.thread;
  // A runtime has a session once it has had a reply. The replies that a fork copied belong to the original's session.
  const { created_at } = readMeta(folder);
  const lastReply = history.findLastIndex(
    (message) => message.role === "assistant" && !message.unfinished && message.at > created_at,
  );
  // After a crash the runtime may lack that reply and anything later, so those are sent again.
  const sentThrough = history[lastReply - 1]?.id ?? "m0";
  return withRuntime(kind, turn, lastReply >= 0, (runtime) => loop(turn, createRelay(turn, runtime, sentThrough)));
}
