import type { ContextRecord, Message, Part, RequestPart, RequestView } from "../../protocol/index.ts";
import { Failure, lineOf, t } from "../../protocol/index.ts";
import {
  createRebuilder,
  entryOf,
  imageLoader,
  ledgerPath,
  type Recorded,
  recordedRequests,
} from "../../session/index.ts";
import { scanRecords } from "../../system/index.ts";
import { recordAt, recordsBetween } from "./pages.ts";

const LOOK_BACK = 100;
/** Reading through a gap this small costs less than seeking again. */
const SMALL_GAP = 20;

export async function requestBehind(folder: string, id: string): Promise<RequestView> {
  const line = contextLine(folder, id);
  let previous: Recorded | undefined;
  let request: Recorded | undefined;
  for (const next of recordedRequests(await recordsLeadingTo(folder, line), [])) [previous, request] = [request, next];
  if (!request || lineOf(request.record.id) !== line) throw new Failure("not_found", t("session.no_request", { id }));

  const messages = messagesOf(folder, [...request.parts, ...(previous?.parts ?? [])]);
  const { record, frame, cut, parts } = request;
  return {
    record,
    frame,
    body: createRebuilder(
      [...messages.values()],
      imageLoader(folder),
    )(request)
      ?.body()
      .toString(),
    parts: compare(parts, previous?.parts ?? [], messages),
    previous: previous && {
      context_id: previous.record.id,
      kept: sharedStart(parts, previous.parts),
      dropped: compare(previous.parts, parts, messages)
        .filter(({ is_new }) => is_new)
        .map((part) => ({ ...part, is_new: false })),
      frame_changed: record.frame !== undefined,
    },
    left_out: cut?.left_out ?? [],
  };
}

/** Follows the ids from a message to its event, and from there to the request. */
function contextLine(folder: string, id: string): number {
  if (/^[cr]/.test(id)) return lineOf(id);
  const message = id.startsWith("m") ? recordAt(folder, "messages", id) : undefined;
  const traceId = id.startsWith("e") ? id : message?.trace_id;
  const trace = traceId && recordAt(folder, "trace", traceId);
  if (trace && "context_id" in trace) return lineOf(trace.context_id);
  if (trace && "message_id" in trace && trace.event !== "forked" && trace.message_id !== id) {
    return contextLine(folder, trace.message_id);
  }
  throw new Failure("not_found", t("session.no_request_behind", { id }));
}

/** All that the request and the one before it build on: back to a cut, and the frame that was in force there. */
async function recordsLeadingTo(folder: string, line: number): Promise<ContextRecord[]> {
  let records: ContextRecord[] = [];
  let start = -1;
  for (let last = line; last > 0 && start < 0; last -= LOOK_BACK) {
    records = [...recordsBetween(folder, "context", last - LOOK_BACK + 1, last), ...records];
    start = records.findLastIndex((record) => record.cut && lineOf(record.id) < line);
  }
  records = records.slice(Math.max(0, start));
  const [first] = records;
  if (!first || first.frame) return records;

  let framing: ContextRecord[] = [];
  await scanRecords<ContextRecord>(
    ledgerPath(folder, "context"),
    (bytes) => bytes.includes('"frame":{'),
    (record) => {
      if (record.frame && lineOf(record.id) < lineOf(first.id)) framing = [record];
    },
  );
  return [...framing, ...records];
}

function idOf(part: Part): string | undefined {
  return typeof part === "string" ? part : part.id;
}

function messagesOf(folder: string, parts: Part[]): Map<string, Message> {
  const lines = parts.flatMap((part) => idOf(part) ?? []).map(lineOf);
  const runs: { first: number; last: number }[] = [];
  for (const line of lines.sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && line - run.last <= SMALL_GAP) run.last = line;
    else runs.push({ first: line, last: line });
  }
  const messages = runs.flatMap(({ first, last }) => [...recordsBetween(folder, "messages", first, last)]);
  return new Map(messages.map((message) => [message.id, message]));
}

/** The parts as they were sent, each marked if `others` lacks it. */
function compare(parts: readonly Part[], others: readonly Part[], messages: Map<string, Message>): RequestPart[] {
  const known = new Set(others.map((part) => JSON.stringify(part)));
  return parts.flatMap((part) => {
    const message = entryOf(part, messages)?.sent;
    const rule = typeof part === "string" ? undefined : part.rule;
    return message ? [{ id: idOf(part), rule, message, is_new: !known.has(JSON.stringify(part)) }] : [];
  });
}

function sharedStart(parts: readonly Part[], others: readonly Part[]): number {
  const differs = parts.findIndex((part, index) => JSON.stringify(part) !== JSON.stringify(others[index]));
  return differs < 0 ? parts.length : differs;
}
