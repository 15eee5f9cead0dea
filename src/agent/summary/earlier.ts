import { lineOf } from "../../protocol/ids.ts";
import type { Message } from "../../protocol/records.ts";
import { wholeRecords } from "../../system/jsonl.ts";
import { linesNear } from "../../system/jsonl-seek.ts";
import { ledgerPath } from "../ledger/ledger.ts";

/** So that a summary takes no longer in a long session. */
const LOOK_BACK = 1000;

/** The latest messages before `first`, oldest first. */
export function messagesBefore(folder: string, first: Message): Message[] {
  const end = lineOf(first.id);
  const lines = linesNear<Message>(ledgerPath(folder, "messages"), ({ id }) => lineOf(id) > end - LOOK_BACK);
  const earlier: Message[] = [];
  for (const message of wholeRecords(lines)) {
    if (lineOf(message.id) >= end) break;
    if (lineOf(message.id) >= end - LOOK_BACK) earlier.push(message);
  }
  return earlier;
}
