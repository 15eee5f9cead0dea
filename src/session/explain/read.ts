import { resolve } from "node:path";
import type { Done, Explanation } from "../../protocol/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { pathMapper } from "../ledger/former-paths.ts";
import { readLedger } from "../ledger/ledger.ts";
import { workspaceOf } from "../ledger/meta.ts";
import { MAX_SOURCES, namedSources, proseOf, withinLimit } from "./answer.ts";
import { MAX_STEPS, querySchema } from "./ask.ts";

/** What the pane shows, from the thread's ledgers. A turn with no end is `running` only if the caller says so. */
export function readExplanations(folder: string, isRunning = false): Explanation[] {
  const ends = new Map<string | undefined, Done>();
  for (const trace of wholeRecords(readLedger(folder, "trace")))
    if (trace.event === "done") ends.set(trace.turn_id, trace);
  const messages = [...wholeRecords(readLedger(folder, "messages"))];
  const workspace = workspaceOf(resolve(folder, "../.."));
  const seen = messages.flatMap((message) => (message.role === "tool" ? Object.keys(message.seen ?? {}) : []));
  const read = new Set(seen.map(pathMapper(folder)));

  return messages.flatMap((asked): Explanation[] => {
    if (asked.role !== "user" || asked.author !== "person") return [];
    const { selection, question, passage } = querySchema.parse(JSON.parse(asked.content));
    const unanswered = { id: asked.id, at: asked.at, selection, question, answer: "", sources: [] };
    const end = ends.get(asked.turn_id);
    const reply = messages.find(({ id }) => id === end?.through);
    if (end?.reason !== "completed" || !reply) return [{ ...unanswered, ...stateOf(end, isRunning) }];

    // A source counts only if the model was shown it.
    const isKnown = (source: string): boolean =>
      source === passage?.id || read.has(resolve(workspace, source.replace(/:[\d-]+$/, "")));
    const sources = [...new Set(namedSources(reply))].filter(isKnown).slice(0, MAX_SOURCES);
    return [{ ...unanswered, state: "answered", answer: withinLimit(proseOf(reply)), answer_id: reply.id, sources }];
  });
}

function stateOf(end: Done | undefined, isRunning: boolean): Pick<Explanation, "state" | "failure"> {
  if (!end) return { state: isRunning ? "running" : "stopped" };
  if (end.reason === "stopped" || end.reason === "crashed") return { state: "stopped" };
  const gaveUp = {
    code: "refused",
    message: `It had no answer after ${MAX_STEPS} steps. Ask something narrower.`,
  } as const;
  return { state: "failed", failure: "failure" in end ? end.failure : gaveUp };
}
