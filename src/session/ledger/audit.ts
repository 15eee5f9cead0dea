import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { ContextRecord, Message, Trace } from "../../protocol/index.ts";
import { callIdOf, callsOf, lineOf } from "../../protocol/index.ts";
import { type Line, wholeRecords } from "../../system/index.ts";
import { createRebuilder, type Recorded, recordedRequests } from "../context/rebuild.ts";
import { toolsHash } from "../context/view.ts";
import { imageLoader } from "./images.ts";
import { ID_LETTERS, type LedgerName, ledgerPath, type RecordOf, readLedger } from "./ledger.ts";

/** A record that is not as it was written. `file` is relative to the session's folder. */
export type Fault = { file: string; id: string; problem: string };

/** `torn` counts the lines that a crash cut short. Nothing relied on them, so they are not faults. */
export type Audit = { requests: number; records: number; torn: number; faults: Fault[] };

/** A request that left this machine. It has no body if its records are damaged. */
export type SentRequest = { folder: string; record: ContextRecord; body: () => Buffer | undefined };

type Ledgers = { [Name in LedgerName]: Line<RecordOf<Name>>[] };
type Report = (ledger: LedgerName, id: string, problem: string) => void;

/** Checks each line, each id that one record gives of another, and each request against the hash of what was sent. */
export function auditSession(sessionFolder: string): Audit {
  const audit: Audit = { requests: 0, records: 0, torn: 0, faults: [] };
  for (const folder of threadFolders(sessionFolder)) {
    const report: Report = (ledger, id, problem) => {
      audit.faults.push({ file: relative(sessionFolder, ledgerPath(folder, ledger)), id, problem });
    };
    const ledgers = readLedgers(folder);
    checkLines(ledgers, report);
    checkLinks(ledgers, report);
    checkRequests(folder, ledgers, report);

    const lines = Object.values(ledgers).flat();
    audit.records += lines.filter((line) => line.state === "whole").length;
    audit.torn += lines.filter((line) => line.state === "torn").length;
    audit.requests += sentContexts(ledgers).size;
  }
  return audit;
}

/** Every request that the session and its subagents sent, in order. */
export function sentRequests(sessionFolder: string): SentRequest[] {
  return threadFolders(sessionFolder)
    .flatMap((folder) => {
      const ledgers = readLedgers(folder);
      const sent = sentContexts(ledgers);
      const { requests, rebuild } = requestsIn(folder, ledgers);
      return requests
        .filter(({ record }) => sent.has(record.id))
        .map((request) => ({ folder, record: request.record, body: () => rebuild(request)?.body() }));
    })
    .sort((a, b) => a.record.at - b.record.at);
}

/** The session's own conversation, then those that it started. */
function threadFolders(sessionFolder: string): string[] {
  const root = join(sessionFolder, "threads");
  const threads = existsSync(root) ? readdirSync(root, { withFileTypes: true }) : [];
  return [sessionFolder, ...threads.filter((entry) => entry.isDirectory()).map((entry) => join(root, entry.name))];
}

function readLedgers(folder: string): Ledgers {
  return {
    messages: [...readLedger(folder, "messages")],
    trace: [...readLedger(folder, "trace")],
    context: [...readLedger(folder, "context")],
    inbox: [...readLedger(folder, "inbox")],
    tasks: [...readLedger(folder, "tasks")],
  };
}

function requestsIn(
  folder: string,
  ledgers: Ledgers,
): { requests: Recorded[]; rebuild: ReturnType<typeof createRebuilder> } {
  const history = [...wholeRecords(ledgers.messages)];
  return {
    requests: [...recordedRequests(wholeRecords(ledgers.context), history)],
    rebuild: createRebuilder(history, imageLoader(folder)),
  };
}

/** A request is recorded before it is sent, so a record alone does not show that it was. */
function sentContexts(ledgers: Ledgers): Set<string> {
  const sent = new Set<string>();
  for (const trace of wholeRecords(ledgers.trace)) {
    if (trace.event === "llm_error" && !trace.sent) sent.delete(trace.context_id);
    else if ("context_id" in trace) sent.add(trace.context_id);
  }
  return sent;
}

function checkLines(ledgers: Ledgers, report: Report): void {
  for (const name of Object.keys(ledgers) as LedgerName[]) {
    let expected = 1;
    for (const line of ledgers[name]) {
      const id = `${ID_LETTERS[name]}${expected}`;
      if (line.state === "damaged") report(name, id, "the line does not match its checksum");
      if (line.state === "whole" && line.record.id !== id) report(name, id, `${line.record.id} stands in its place`);
      expected = line.state === "whole" ? lineOf(line.record.id) + 1 : expected + 1;
    }
  }
}

function checkLinks(ledgers: Ledgers, report: Report): void {
  const known = new Set<string>();
  for (const lines of Object.values(ledgers))
    for (const line of lines) if (line.state === "whole") known.add(line.record.id);
  for (const { request_id } of wholeRecords(ledgers.context)) known.add(request_id);
  for (const message of wholeRecords(ledgers.messages)) {
    for (const call of callsOf(message)) known.add(call.id);
  }

  for (const name of ["messages", "trace"] as const) {
    for (const record of wholeRecords<Message | Trace>(ledgers[name])) {
      const missing = linksOf(record).find((id) => !known.has(id));
      if (missing) report(name, record.id, `it names ${missing}, which is missing`);
    }
  }
}

function linksOf(record: Message | Trace): string[] {
  // A fork names a message of another session.
  if ("event" in record && record.event === "forked") return [];
  const fields = ["trace_id", "inbox_id", "context_id", "request_id", "message_id", "call_id", "through"];
  const links = Object.entries(record).flatMap(([field, id]) => (fields.includes(field) ? [String(id)] : []));
  return "role" in record && record.role === "tool" ? [...links, callIdOf(record)] : links;
}

function checkRequests(folder: string, ledgers: Ledgers, report: Report): void {
  const { requests, rebuild } = requestsIn(folder, ledgers);
  for (const request of requests) {
    if (!rebuild(request))
      report("context", request.record.id, "the rebuilt request does not match the hash of what was sent");
  }
  const frames = new Map(requests.map(({ record, frame }) => [record.id, frame]));
  for (const trace of wholeRecords(ledgers.trace)) {
    if (trace.event !== "llm_request") continue;
    const frame = frames.get(trace.context_id);
    if (frame && toolsHash(frame) !== trace.tools_sha256)
      report("trace", trace.id, "its tools_sha256 is not that of the request");
  }
}
