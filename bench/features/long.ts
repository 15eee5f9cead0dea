// Whether `longhaul run` needs more memory, or longer to resume, as a session grows.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Transformer } from "@napi-rs/image";
import { longhaul } from "../race/contestant.ts";
import { runTurn } from "../race/turn.ts";
import { newRepository, reads } from "../race/work.ts";
import { median } from "../support/stats.ts";
import { figure, table, verdict } from "../support/table.ts";

const [SHORT, LONG] = [1000, 20_000];
const MOST_GROWTH = 1.2;
const RESUMES = 9;
const IMAGES = 12;
/** Noise of this size is a PNG of about 3 MB. */
const IMAGE_SIDE = 870;
const MB = 1_000_000;

using short = newRepository(SHORT);
using long = newRepository(LONG);
const peaks = [
  await runTurn(longhaul, short, reads(longhaul, SHORT)),
  await runTurn(longhaul, long, reads(longhaul, LONG)),
];
const resumes: (typeof peaks)[] = [[], []];
for (let round = 0; round < RESUMES; round++) {
  for (const [index, place] of [short, long].entries())
    resumes[index].push(await runTurn(longhaul, place, [], { resume: true }));
}

const figures = {
  "Peak memory of the turn, MB": peaks.map(({ peakBytes }) => peakBytes / MB),
  "Resume to first request, ms": resumes.map((turns) => median(turns.map(({ startMs }) => startMs))),
  "Memory after resuming, MB": resumes.map((turns) => median(turns.map(({ peakBytes }) => peakBytes / MB))),
};
const rows = Object.entries(figures).map(([title, [first, second]]) => {
  const growth = second / first;
  return [title, ...[first, second, growth].map(figure), `${MOST_GROWTH} ${verdict(growth, MOST_GROWTH)}`];
});
console.log(table([["Reads", figure(SHORT), figure(LONG), "Growth", "Target"], ...rows]));
console.log(`\nPeak memory with ${IMAGES} images of 3 MB: ${figure((await readImages()).peakBytes / MB)} MB.`);

async function readImages() {
  using place = newRepository();
  const steps = Array.from({ length: IMAGES }, (_, index) => {
    const noise = Transformer.fromRgbaPixels(randomBytes(IMAGE_SIDE ** 2 * 4), IMAGE_SIDE, IMAGE_SIDE);
    writeFileSync(join(place.workspace, `${index}.png`), noise.pngSync());
    return { call: longhaul.read(`${index}.png`), proof: `${IMAGE_SIDE}` };
  });
  return await runTurn(longhaul, place, steps);
}
