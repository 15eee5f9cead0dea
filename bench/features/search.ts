// The search tool against bare ripgrep over 100,000 files.
import { spawnSync } from "node:child_process";
import { rgPath } from "@vscode/ripgrep";
import { configSchema } from "../../src/protocol/config.ts";
import { search } from "../../src/session/tools/search.ts";
import { fill, newPlace, type Place } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table, verdict } from "../support/table.ts";
import { timed } from "../support/time.ts";

const FILES = 100_000;
const ROUNDS = 11;
const TARGET = 1.3;

type Case = { name: string; pattern: string; lines: number; legacyEncoding?: string };

// So few lines match that neither side can stop early.
const CASES: Case[] = [
  { name: "word", pattern: "needle", lines: 10 },
  { name: "regex", pattern: "need\\w+ = \\d+", lines: 10 },
  { name: "Chinese, legacyEncoding set", pattern: "配置", lines: 10, legacyEncoding: "gbk" },
];

function textOf(index: number) {
  const filler = "export const value = compute(input, options);\n".repeat(20);
  return index % 10_000 === 0 ? `${filler}needle = 1; // 配置\n` : filler;
}

function timeSearch(find: () => string | Promise<string>, lines: number) {
  return timed(async () => {
    const output = await find();
    if (output.trim().split("\n").length !== lines) throw new Error(`Expected ${lines} lines, and got:\n${output}`);
  });
}

async function race({ workspace, home }: Place, { name, pattern, lines, legacyEncoding }: Case) {
  const config = configSchema.parse({ legacyEncoding });
  const context = { workdir: workspace, home, config, signal: new AbortController().signal, seen: new Map() };
  const bare = () =>
    spawnSync(rgPath, ["--no-config", "-n", pattern, "."], { cwd: workspace, encoding: "utf8" }).stdout;
  const tool = async () => (await search.run({ pattern }, context)).text;
  const bareTimes = [];
  const toolTimes = [];
  for (let round = 0; round < ROUNDS; round++) {
    bareTimes.push(await timeSearch(bare, lines));
    toolTimes.push(await timeSearch(tool, lines));
  }
  const ratio = median(toolTimes) / median(bareTimes);
  return [name, figure(median(bareTimes)), figure(median(toolTimes)), figure(ratio), verdict(ratio, TARGET)];
}

using place = newPlace();
fill(place.workspace, FILES, textOf);
const rows = [["Pattern", "ripgrep, ms", "search, ms", "Ratio", `Target ${TARGET}`]];
for (const each of CASES) rows.push(await race(place, each));
console.log(table(rows));
