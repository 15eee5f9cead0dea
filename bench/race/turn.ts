import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname } from "node:path";
import { text } from "node:stream/consumers";
import { type ModelRequest, says, startModel } from "../../test/support/model.ts";
import { type Place, writeText } from "../support/place.ts";
import { childCpuSeconds, treePeakBytes } from "../support/resources.ts";
import type { Contestant } from "./contestant.ts";
import type { Step } from "./work.ts";

const TIMEOUT_MS = 10 * 60_000;
const SHOWN_CHARS = 500;
const STEPS_PER_MEMORY_SAMPLE = 50;

type Options = { resume?: boolean; wrapper?: string[] };

/** Runs one turn in which the model makes these calls, one a step. Throws unless the contestant did all the work. */
export async function runTurn(who: Contestant, place: Place, steps: Step[], options: Options = {}) {
  /** For each call made, the number of the request that it answered. */
  const issuedAt: number[] = [];
  const summaryAt = new Set<number>();
  const wrongResults: string[] = [];
  let peakBytes = 0;

  function answer(request: ModelRequest, index: number) {
    if (asksForSummary(who, request)) {
      summaryAt.add(index);
      return says("Summary: the steps so far went well. Go on.");
    }
    // A peer that has just compacted may never show the result.
    if (issuedAt.at(-1) === index - 1) {
      const result = lastResult(request);
      if (!result.includes(steps[issuedAt.length - 1].proof)) wrongResults.push(result.slice(0, SHOWN_CHARS));
    }

    const step = steps[issuedAt.length];
    // The contestant is waiting for us now, so this is in nobody's time.
    if (!step || issuedAt.length % STEPS_PER_MEMORY_SAMPLE === STEPS_PER_MEMORY_SAMPLE - 1) {
      peakBytes = Math.max(peakBytes, treePeakBytes(child.pid ?? 0));
    }
    if (step) issuedAt.push(index);
    return step?.call ?? says("Done.");
  }

  await using model = await startModel(answer, { record: false });
  const [program, ...args] = [...(options.wrapper ?? []), ...(await who.command())];
  const launch = prepare(who, place, model.url, options.resume ?? false);
  const cpuBefore = childCpuSeconds();
  const startedAt = performance.now();
  const child = spawn(program, [...args, ...launch.args, "Do the steps."], {
    cwd: place.workspace,
    env: launch.env,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIMEOUT_MS,
  });
  child.stdout.resume();
  const [[status], complaints] = await Promise.all([once(child, "close"), text(child.stderr)]);

  const { exchanges, refusals } = model;
  const faults = [...wrongResults.slice(0, 1), ...refusals];
  const isComplete = issuedAt.length === steps.length && exchanges.length > (issuedAt.at(-1) ?? -1) + 1;
  if (status !== 0 || !isComplete || faults.length > 0) {
    const progress = `${issuedAt.length} of ${steps.length} steps, with ${wrongResults.length} wrong results`;
    throw new Error([`${who.name} exited with ${status} after ${progress}.`, ...faults, complaints].join("\n"));
  }
  return {
    startMs: exchanges[0].receivedAt - startedAt,
    stepMs: issuedAt.map((index) => exchanges[index + 1].receivedAt - exchanges[index].answeredAt),
    prompts: exchanges.map(({ prompt }) => prompt),
    workingSizes: exchanges.filter((_, index) => !summaryAt.has(index)).map(({ prompt }) => prompt.total),
    cpuSeconds: childCpuSeconds() - cpuBefore,
    peakBytes,
  };
}

/** The environment is built from nothing, so that none of the person's keys, proxies or settings take part. */
export function prepare(who: Contestant, place: Place, url: string, resume: boolean) {
  const { args, env, files = {} } = who.launch({ ...place, url, resume });
  for (const [name, content] of Object.entries(files)) writeText(place.home, name, content);
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  return { args, env: { PATH, HOME: place.home, USERPROFILE: place.home, ...env } };
}

function asksForSummary({ summaryWords }: Contestant, { messages, tools }: ModelRequest) {
  return summaryWords ? JSON.stringify(messages.at(-1)).includes(summaryWords) : !tools?.length;
}

/** In Chat Completions a peer may put a note of its own after it. */
function lastResult({ messages, input }: ModelRequest) {
  return JSON.stringify(messages?.findLast(({ role }) => role === "tool") ?? (messages ?? input).at(-1));
}
