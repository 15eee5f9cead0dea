// write_document from the call to the saved file, with the start of its process and the reading back.
import { statSync } from "node:fs";
import { join } from "node:path";
import { configSchema } from "../../src/protocol/config.ts";
import { writeDocument } from "../../src/session/tools/write-document.ts";
import { newPlace } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";
import { timed } from "../support/time.ts";

const ROUNDS = 3;

/** About half a page each. */
function report(sections: number) {
  const prose = "Revenue grew in **every** region. 本季度收入增长，主要来自华东地区的新客户。".repeat(6);
  const rows = "| 华东 | 1,284.50 | Two new customers |\n".repeat(5);
  const section = `${prose}\n\n- One\n- Two\n\n| Region | Revenue | Why |\n| - | - | - |\n${rows}`;
  return { markdown: Array.from({ length: sections }, (_, n) => `## Part ${n + 1}\n\n${section}`).join("\n") };
}

function orders(count: number) {
  const rows = Array.from({ length: count }, (_, n) => [`Order ${n}`, n, 1.5, { formula: `B${n + 2}*C${n + 2}` }]);
  return { sheets: [{ name: "Orders", rows: [["Order", "Count", "Price", "Sum"], ...rows] }] };
}

const CASES = [
  ["2 sections", "docx", report(2)],
  ["400 sections", "docx", report(400)],
  ["2 sections", "pdf", report(2)],
  ["400 sections", "pdf", report(400)],
  ["20 rows, a formula in each", "xlsx", orders(20)],
  ["20,000 rows, a formula in each", "xlsx", orders(20_000)],
] as const;

using place = newPlace();
const { workspace: workdir, home } = place;
const context = {
  workdir,
  home,
  config: configSchema.parse({}),
  signal: new AbortController().signal,
  seen: new Map(),
};
const rows = [["Document", "Format", "ms", "KB"]];
for (const [name, format, content] of CASES) {
  const paths = Array.from({ length: ROUNDS }, (_, round) => `${rows.length}-${round}.${format}`);
  const times = [];
  for (const path of paths) times.push(await timed(() => writeDocument.run({ path, ...content }, context)));
  rows.push([name, format, figure(median(times)), figure(statSync(join(workdir, paths[0])).size / 1024)]);
}
console.log(table(rows));
