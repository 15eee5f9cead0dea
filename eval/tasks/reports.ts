import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { load, read, type Task } from "../task.ts";

/** For each year, the number of Express 4 releases, without their candidates. */
function releasesByYear() {
  const years = [...read("History.md").matchAll(/^4\.\d+\.\d+ \/ (\d{4})-/gm)].map(([, year]) => year);
  return [...Map.groupBy(years, (year) => year)].map(([year, { length }]) => [year, `${length}`]);
}

function typesByFamily() {
  const types = Object.entries<{ extensions?: string[] }>(load("./db.json")).filter(([, type]) => type.extensions);
  return [...Map.groupBy(types, ([name]) => name.split("/")[0])].map(([family, { length }]) => [family, `${length}`]);
}

function partsOf(path: string, pattern: RegExp) {
  const parts = Object.entries(unzipSync(readFileSync(path))).filter(([name]) => pattern.test(name));
  return parts.map(([, bytes]) => strFromU8(bytes)).join("");
}

/** Only the part that the check reads. */
function writePart(path: string, name: string, xml: string) {
  writeFileSync(path, zipSync({ [name]: strToU8(xml) }));
}

const elements = (xml: string, tag: string) => xml.match(new RegExp(`<${tag}[ >].*?</${tag}>`, "gs")) ?? [];
const textOf = (xml: string) => xml.replace(/<[^>]*>/g, "").trim();

export const REPORTS: Record<string, Task> = {
  "express-report": {
    kind: "report",
    source: ["express", "4.21.1"],
    prompt:
      "From History.md, write releases.docx, a short Word report that I can send to my manager. It needs a title, a table of how many Express 4 releases came out in each year (year, then count; leave out release candidates), and a sentence on the CVE that the history names, with the version that fixed it.",
    check() {
      const xml = partsOf("releases.docx", /^word\/document\.xml$/);
      const rows = elements(xml, "w:tr").map((row) => elements(row, "w:tc").map(textOf).slice(0, 2).join());
      for (const row of releasesByYear()) assert(rows.includes(row.join()), `The table lacks ${row}.`);
      assert(elements(xml, "w:p").some((text) => /CVE-2024-47764/.test(textOf(text)) && /4\.21\.1/.test(textOf(text))));
    },
    solve() {
      const rows = releasesByYear().map((row) => `<w:tr>${row.map((cell) => `<w:tc>${cell}</w:tc>`).join("")}</w:tr>`);
      writePart("releases.docx", "word/document.xml", `${rows.join("")}<w:p>4.21.1 fixed CVE-2024-47764.</w:p>`);
    },
  },
  "mime-sheet": {
    kind: "report",
    source: ["mime-db", "1.53.0"],
    prompt:
      "Make types.xlsx from db.json. Give each top-level type (application, image and so on) a row with the number of its media types that have file extensions, and leave out those with none. End with a total that is a real formula.",
    check() {
      const sheets = partsOf("types.xlsx", /^xl\/worksheets\/[^/]+\.xml$/);
      const shared = elements(partsOf("types.xlsx", /^xl\/sharedStrings\.xml$/), "si").map(textOf);
      const cellText = (cell: string) => (/ t="s"/.test(cell) ? shared[Number(textOf(cell))] : textOf(cell));
      const rows = elements(sheets, "row").map((row) => elements(row, "c").map(cellText).slice(0, 2).join());
      for (const row of typesByFamily()) assert(rows.includes(row.join()), `The sheet lacks ${row}.`);
      assert.match(sheets, /<f[ >][^<]*SUM\(/i);
    },
    solve() {
      const rows = typesByFamily().map((row) => `<row>${row.map((cell) => `<c>${cell}</c>`).join("")}</row>`);
      writePart("types.xlsx", "xl/worksheets/sheet1.xml", `${rows.join("")}<row><c><f>SUM(B1:B12)</f></c></row>`);
    },
  },
  "express-question": {
    kind: "report",
    source: ["express", "4.21.1"],
    prompt:
      "Which methods of res in lib/response.js can give a deprecation warning of their own? Write their names to answer.txt, one a line, without the res. prefix.",
    check() {
      const names = read("answer.txt").trim().split(/\s+/).sort();
      assert.deepEqual(names, WARNING_METHODS);
    },
    solve: () => writeFileSync("answer.txt", WARNING_METHODS.join("\n")),
  },
};

const WARNING_METHODS = ["clearCookie", "json", "jsonp", "location", "redirect", "send", "sendfile", "status", "vary"];
