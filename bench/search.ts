// The search tool against bare ripgrep over 100,000 files. Run with Node 24: node bench/search.ts
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { search } from "../src/agent/tools/search.ts";
import { configSchema } from "../src/protocol/config.ts";
import { median } from "./support/stats.ts";
import { figure, table } from "./support/table.ts";

const FILES = 100_000;
const FILES_PER_FOLDER = 100;
const ROUNDS = 11;
const TARGET = 1.3;

type Case = { name: string; pattern: string; lines: number; legacyEncoding?: string };

// So few lines match that neither side can stop early.
const CASES: Case[] = [
  { name: "word", pattern: "needle", lines: 10 },
  { name: "regex", pattern: "need\\w+ = \\d+", lines: 10 },
  { name: "Chinese, legacyEncoding set", pattern: "配置", lines: 10, legacyEncoding: "gbk" },
];

function fill(workspace: string) {
  const filler = "export const value = compute(input, options);\n".repeat(20);
  for (let index = 0; index < FILES; index++) {
    const folder = join(workspace, `part-${Math.floor(index / FILES_PER_FOLDER)}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder);
    writeFileSync(join(folder, `${index}.ts`), index % 10_000 === 0 ? `${filler}needle = 1; // 配置\n` : filler);
  }
}

async function timed(find: () => string | Promise<string>, lines: number) {
  const start = performance.now();
  const output = await find();
  const ms = performance.now() - start;
  if (output.trim().split("\n").length !== lines) throw new Error(`Expected ${lines} lines, and got:\n${output}`);
  return ms;
}

async function race(workspace: string, { name, pattern, lines, legacyEncoding }: Case) {
  const config = configSchema.parse({ legacyEncoding });
  const context = {
    workspace,
    home: join(workspace, "home"),
    config,
    signal: new AbortController().signal,
    seen: new Map(),
  };
  const bare = () =>
    spawnSync(rgPath, ["--no-config", "-n", pattern, "."], { cwd: workspace, encoding: "utf8" }).stdout;
  const tool = async () => (await search.run({ pattern }, context)).text;
  const bareTimes = [];
  const toolTimes = [];
  for (let round = 0; round < ROUNDS; round++) {
    bareTimes.push(await timed(bare, lines));
    toolTimes.push(await timed(tool, lines));
  }
  const ratio = median(toolTimes) / median(bareTimes);
  return [
    name,
    figure(median(bareTimes)),
    figure(median(toolTimes)),
    figure(ratio),
    ratio <= TARGET ? "met" : "missed",
  ];
}

const workspace = realpathSync(mkdtempSync(join(tmpdir(), "longhaul-search-")));
try {
  fill(workspace);
  const rows = [["Pattern", "ripgrep, ms", "search, ms", "Ratio", `Target ${TARGET}`]];
  for (const each of CASES) rows.push(await race(workspace, each));
  console.log(table(rows));
} finally {
  rmSync(workspace, { recursive: true });
}
