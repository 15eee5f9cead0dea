import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import {
  addUsage,
  LEDGER_VERSION,
  type Message,
  NO_USAGE,
  type SessionMeta,
  splitFiles,
  type Trace,
} from "../../protocol/index.ts";
import { readKnown, wholeRecords, writeCache } from "../../system/index.ts";
import { startOf } from "../context/clip.ts";
import { readLedger } from "./ledger.ts";

const TITLE_CHARS = 60;

const storedMeta = z.looseObject({
  v: z.literal(LEDGER_VERSION),
  title: z.string(),
  model: z.string(),
  created_at: z.number(),
  updated_at: z.number(),
  usage: z.looseObject({ input: z.number(), cached: z.number(), output: z.number() }),
});

/** Folds one record into the summary. Returns the same object if it changes nothing. */
export function advanceMeta(meta: SessionMeta, record: Message | Trace): SessionMeta {
  if ("role" in record) {
    if (meta.title || record.role !== "user" || record.author !== "person") return meta;
    return { ...meta, title: titleFrom(record.content) };
  }
  switch (record.event) {
    case "turn_start":
      return { ...meta, model: record.model, updated_at: record.at };
    case "done":
      return { ...meta, usage: addUsage(meta.usage, record.usage), updated_at: record.at };
    case "subagent":
      return record.usage ? { ...meta, usage: addUsage(meta.usage, record.usage) } : meta;
    case "renamed":
      return { ...meta, title: record.title };
    case "mode":
      return { ...meta, mode: record.mode };
    case "choice":
      return { ...meta, choice: record.choice };
    case "lane":
      return { ...meta, lane: record.on };
    case "runtime":
      return { ...meta, runtime: record.runtime };
    case "forked":
      return { ...meta, forked_from: { session_id: record.session_id, message_id: record.message_id } };
    default:
      return meta;
  }
}

/** The title that a session takes from its first message. */
export function titleFrom(message: string): string {
  const { words, paths } = splitFiles(message);
  const [typed] = words.split(/\n\n<(?:attachment\d* from=|answer_format>)/, 1);
  const subject = typed || paths.map((path) => basename(path)).join(", ");
  return startOf(subject.trim().replace(/\s+/g, " "), TITLE_CHARS);
}

/** The session's summary, rebuilt from its ledgers if `meta.json` is lost or damaged. */
export function readMeta(folder: string): SessionMeta {
  try {
    return { ...storedMeta.parse(JSON.parse(readFileSync(join(folder, "meta.json"), "utf8"))), ...placeOf(folder) };
  } catch {
    return rebuildMeta(folder);
  }
}

export function writeMeta(folder: string, meta: SessionMeta): void {
  writeCache(join(folder, "meta.json"), `${JSON.stringify(meta, null, 2)}\n`);
}

function rebuildMeta(folder: string): SessionMeta {
  const traces = [...wholeRecords(readLedger(folder, "trace"))];
  const at = traces[0]?.at ?? Math.floor(statSync(folder).mtimeMs);
  const blank: SessionMeta = {
    v: LEDGER_VERSION,
    ...placeOf(folder),
    title: "",
    model: "",
    created_at: at,
    updated_at: at,
    usage: NO_USAGE,
  };
  let meta = traces.reduce(advanceMeta, blank);
  for (const message of wholeRecords(readLedger(folder, "messages"))) {
    if (meta.title) break;
    meta = advanceMeta(meta, message);
  }
  return meta;
}

/** Taken from where the folder is, because a workspace can be moved. */
function placeOf(folder: string): Pick<SessionMeta, "id" | "workspace"> {
  return { id: basename(folder), workspace: workspaceOf(folder) };
}

export function workspaceOf(folder: string): string {
  const holder = resolve(folder, "../..");
  return (basename(holder) === ".agent" ? undefined : readKnown(holder)?.path) ?? dirname(holder);
}
