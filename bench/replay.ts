import { basename } from "node:path";
import { Command } from "commander";
import { play } from "./replay/play.ts";
import { readRecording } from "./replay/recording.ts";
import { positive } from "./support/options.ts";
import { figure, table, verdict } from "./support/table.ts";

/** So large that little is ever cut. */
const BASELINE_CHARS = 600_000;
const MOST_BLIND = 0.04;
const MOST_BILLED = 2 / 3;

const program = new Command("npm run bench:replay --")
  .description("Replays real sessions, and counts the edits whose text a cut had taken out of the model's sight.")
  .argument("<recordings...>", "Pi's session files: .jsonl, or .jsonl.gz")
  .option("--window <tokens>", "the model's window", positive, 200_000)
  .option("--limit <characters>", "a contextCharLimit, in place of the default budget", positive)
  .parse();
const { window, limit } = program.opts();

for (const file of program.args) {
  const turns = readRecording(file);
  const ours = await play(turns, { window, contextCharLimit: limit });
  const baseline = await play(turns, { window, contextCharLimit: BASELINE_CHARS });
  const [blind, billed] = [ours.blind / ours.edits, ours.billedMB / baseline.billedMB];
  const row = (title: string, name: keyof typeof ours, judged = "") => [
    title,
    figure(ours[name]),
    figure(baseline[name]),
    judged,
  ];
  const rows = [
    [basename(file), limit ? figure(limit) : "default", figure(BASELINE_CHARS), "Target"],
    row("Requests", "requests"),
    row("Cuts", "cuts"),
    row("Edits of text that had been shown", "edits"),
    row("Blind edits", "blind", `${figure(blind * 100)}% of ${MOST_BLIND * 100}%: ${verdict(blind, MOST_BLIND)}`),
    row("Billed input, MB", "billedMB", `${figure(billed)} of ${figure(MOST_BILLED)}: ${verdict(billed, MOST_BILLED)}`),
  ];
  console.log(`${table(rows)}\n`);
  if (blind > MOST_BLIND || billed > MOST_BILLED) process.exitCode = 1;
}
