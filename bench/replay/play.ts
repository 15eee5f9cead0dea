import * as z from "zod";
import { openSession } from "../../src/session/session.ts";
import { defineTool } from "../../src/session/tools/tool.ts";
import { batch, type ModelRequest, says, startModel } from "../../test/support/model.ts";
import { settingsFor } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { sum } from "../support/stats.ts";
import type { Call, Reply, Turn } from "./recording.ts";

export type Figures = { requests: number; cuts: number; edits: number; blind: number; billedMB: number };

const CACHED_PRICE = 0.1;
/** Text is in sight if this share of its lines is. Short lines, such as a closing brace, prove nothing. */
const IN_SIGHT = 0.8;
const SHORT_LINE = 12;

/** Has the scripted model say what the recorded one said, and checks each edit against the request that led to it. */
export async function play(turns: Turn[], limits: { window: number; contextCharLimit?: number }): Promise<Figures> {
  const counts = { cuts: 0, edits: 0, blind: 0 };
  const shown: string[] = [];
  let queue: Reply[] = [];

  using place = newPlace();
  await using model = await startModel(
    (request) => {
      const { text, calls } = queue.shift() ?? { text: "", calls: [] };
      for (const replaced of calls.map(replacedBy)) {
        if (replaced === "" || !isInSight(replaced, shown)) continue;
        counts.edits++;
        if (!isInSight(replaced, textsOf(request))) counts.blind++;
      }
      shown.push(text, ...calls.flatMap(({ args, result }) => [...stringsIn(args), result]));
      if (calls.length === 0) return says(text || "Done.");
      return {
        ...batch(...calls.map(({ id, name, args }): [string, object] => [`x_${name}`, { ...args, ref: id }])),
        text,
      };
    },
    { record: false },
  );

  const { config, model: profile } = settingsFor(model.url, { maxSteps: Number.MAX_SAFE_INTEGER });
  const options = { settings: { config, model: { ...profile, ...limits } }, tools: toolsFor(turns) };
  const session = await openSession(place);
  for (const { prompt, replies } of turns) {
    queue = replies.filter(({ calls }, index) => calls.length > 0 || index === replies.length - 1);
    shown.push(prompt);
    session.send(prompt);
    const done = await session.run(options);
    if (done.reason !== "completed") throw new Error(`A turn did not finish: ${JSON.stringify(done)}`);
  }
  await session.close();

  const prompts = model.exchanges.map(({ prompt }) => prompt);
  counts.cuts = prompts.filter(({ total }, index) => total < prompts[index - 1]?.total).length;
  const billed = sum(prompts.map(({ total, cached }) => total - cached + cached * CACHED_PRICE));
  return { requests: prompts.length, ...counts, billedMB: billed / 1e6 };
}

/** Each gives the recorded result. They are renamed, so that nothing runs and Longhaul knows them only by `path`. */
function toolsFor(turns: Turn[]) {
  const calls = turns.flatMap(({ replies }) => replies.flatMap((reply) => reply.calls));
  const results = new Map(calls.map(({ id, result }) => [id, result]));
  return [...new Set(calls.map(({ name }) => name))].map((name) =>
    defineTool({
      name: `x_${name}`,
      description: name,
      input: z.looseObject({ ref: z.string() }),
      effect: () => ({ class: "read" }),
      run: ({ ref }) => ({ text: results.get(ref) ?? "" }),
    }),
  );
}

function replacedBy({ name, args }: Call): string {
  const edits = name === "edit" ? [args, ...(Array.isArray(args.edits) ? args.edits : [])] : [];
  return edits.flatMap(({ oldText }) => oldText ?? []).join("\n");
}

function isInSight(text: string, texts: string[]): boolean {
  const lines = text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line.length > SHORT_LINE);
  return lines.filter((line) => texts.some((one) => one.includes(line))).length >= lines.length * IN_SIGHT;
}

function textsOf({ messages }: ModelRequest): string[] {
  return messages.flatMap(({ content, tool_calls = [] }) =>
    stringsIn([content, tool_calls.map((call) => JSON.parse(call.function.arguments))]),
  );
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
