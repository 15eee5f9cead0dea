import type { Message, Rewind, Trace } from "../../protocol/index.ts";
import { Failure, lineOf, t } from "../../protocol/index.ts";
import { ledgerPath } from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import { recordAt, recordsBetween } from "../history/pages.ts";

/** `through` is the fork's last message, if it has any. */
type RewindPoint = { rewind: Rewind; through?: string; draft?: string; images?: string[] };

/** An answer is kept, with its calls. The person's own message is taken back, to be sent again. */
export async function rewindPoint(folder: string, id: string): Promise<RewindPoint> {
  const message = recordAt(folder, "messages", id);
  if (message?.id !== id) throw new Failure("not_found", t("session.no_message", { id }));
  if (message.role !== "user") return { rewind: await allAfter(folder, lastResultOf(folder, message)), through: id };
  const through = lineOf(id) > 1 ? `m${lineOf(id) - 1}` : undefined;
  return { rewind: await allAfter(folder, message), through, draft: message.content, images: message.images };
}

function lastResultOf(folder: string, message: Message): Message {
  let last = message;
  for (const next of recordsBetween(folder, "messages", lineOf(message.id) + 1)) {
    if (next.role !== "tool") break;
    last = next;
  }
  return last;
}

async function allAfter(folder: string, { at, trace_id }: Message): Promise<Rewind> {
  const turns = new Set<string>();
  await scanRecords<Trace>(
    ledgerPath(folder, "trace"),
    (line) => line.includes('"class":"write"'),
    ({ id, turn_id }) => turn_id && lineOf(id) > lineOf(trace_id) && turns.add(turn_id),
  );
  return { since: at, turn_ids: [...turns] };
}
