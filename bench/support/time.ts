/** How many milliseconds the work takes. */
export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The results of doing the work several times, one after another. */
export async function repeat<Result>(rounds: number, work: (round: number) => Promise<Result>) {
  const results: Result[] = [];
  for (let round = 0; round < rounds; round++) results.push(await work(round));
  return results;
}
