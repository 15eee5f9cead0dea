import assert from "node:assert";
import { treeCpuSeconds } from "../support/resources.ts";

export type Laps = ReturnType<typeof createLaps>;

/** Figures by the titles of their rows. Each is of one run, since the first time is the one that a person waits for. */
export function createLaps() {
  const wall: Record<string, number> = {};
  const cpu: Record<string, number> = {};

  /** Throws unless the result `isRight`: a fast wrong answer is no figure. */
  async function time<Result>(title: string, work: () => Result, isRight = (_: Awaited<Result>): unknown => true) {
    const cpuBefore = treeCpuSeconds();
    const start = performance.now();
    const result = await work();
    wall[title] = performance.now() - start;
    cpu[title] = (treeCpuSeconds() - cpuBefore) * 1000;
    assert(isRight(result), `Wrong result: ${title}`);
    return result;
  }

  function note(title: string, value: number) {
    wall[title] = value;
  }

  return { wall, cpu, time, note };
}
