import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { docx, paragraph, xlsx } from "./document-samples.ts";
import { fileTools } from "./support.ts";

/** Real writers made these: see `documents/make.py`. */
const sample = (name: string) => readFileSync(join(import.meta.dirname, "documents", name));
const withSamples = (...names: string[]) => fileTools(Object.fromEntries(names.map((name) => [name, sample(name)])));
const linesOf = async (path: string) =>
  (await withSamples(path).text("read_file", { path })).split("\n").filter(Boolean);
const TABLE = ["| Region | Debit | Credit |", "| North | 10 |  |"];

test("a docx has its header, list numbers, merged cells, equations, tracked changes and struck text", async () => {
  expect(await linesOf("contract.docx")).toEqual([
    ...["[Header: DRAFT]", "# 合同 Contract", "1. First", "2. Second", "Plain"],
    ...[...TABLE, "| [merged with above] |  | 25 |", "3. Third"],
    ...["第十一条 付款", "  (a) Cash", "  (b) Card", "第十二条 交货", "  (a) Ship"],
    "The dose is d=0.35w per day.",
    "Pay in [deleted by Seller: 60][inserted by Seller: 15] days.",
    "Up to 10<sup>6</sup> ~~free~~",
  ]);
});

test("a docx has its footnotes, comments and text boxes, each once", async () => {
  expect(await linesOf("notes.docx")).toEqual([
    "Rent[^1] is due[comment by Buyer: Rejected.]",
    "[Text box: In a box]",
    "[^1]: Before tax.",
  ]);
});

test("a workbook reads as Excel shows it, and says what is hidden, rounded or not calculated", async () => {
  expect(await linesOf("costs.xlsx")).toEqual([
    "[Sheets: Costs, Workings (hidden), Chart]",
    ...["[Sheet Costs]", "[comment on B1 by Buyer: Estimate]", "[Hidden columns: C]"],
    ...["Paper,120", "Ink,80", "Total,=SUM(B1:B2) [no saved result]"],
    ...["Rate,12.5%", "Start,8:30:00", "Worked,36:00", "Error,#DIV/0!", 'Price,"¥1,234.57 [1234.567]"'],
    ...["Day,2024年3月4日", "Due,4/3/24 [2024-03-04]", "Code,00042", "[hidden row] ~~Old~~,1"],
    ...["[Rows 13-19 are empty]", "End", "[Merged cells: A20:B20]", "[Sheet Workings (hidden)]"],
    ...["[Sheet Chart]", "[Chart (bar): Spending]", "[Series: 'Costs'!$B$1:$B$2]"],
  ]);
});

test("the first page of a long sheet does not wait for the rest, and the next follows on", async () => {
  const rows = Array.from({ length: 20_000 }, (_, at) => `<row><c><v>${at + 1}</v></c></row>`);
  const { text } = fileTools({ "a.xlsx": xlsx(rows.join("")) });
  const [, last, next] =
    /(\d+)\n\[Lines 1-\d+\. Next: offset=(\d+)\]$/.exec(await text("read_file", { path: "a.xlsx" })) ?? [];
  expect(await text("read_file", { path: "a.xlsx", offset: Number(next), limit: 1 })).toMatch(
    new RegExp(`^${Number(last) + 1}\n.* of 20001`),
  );
});

test("a pptx has its slides, tables and speaker notes", async () => {
  expect((await linesOf("deck.pptx")).join("\n")).toBe(
    "[Slide 1]\n季度回顾\n[Speaker notes: Mention the delay]\n[Slide 2]\n| Q1 | Q2 |\n|  | 7 |",
  );
});

test("in a PDF's table, values stay under their headings", async () => {
  expect((await linesOf("contract.pdf")).join("\n")).toContain([...TABLE, "|  |  | 25 |", "3. Third"].join("\n"));
});

test("a PDF form has its answers, a scan comes as a picture, and so can any page", async () => {
  const { run } = withSamples("form.pdf");
  const { text, images } = await run("read_file", { path: "form.pdf" });
  expect(text.split("\n").slice(1, 7)).toEqual([
    "Applicant: [Field a: Ada Example]",
    "Amount: [Field b: 4200]",
    "Urgent: [Field c: checked]",
    "Plan: [Field d: Gold]",
    "Pay by: [Field e: cash, not chosen] [Field e: card, chosen]",
    "[comment: Check this]",
  ]);
  expect(text).toContain("Shown as pictures: page 2.");
  const first = await run("read_file", { path: "form.pdf", page: 1 });
  const pictures = [...(images ?? []), ...(first.images ?? [])];
  expect(pictures.map((png) => png.toString("latin1", 1, 4))).toEqual(["PNG", "PNG"]);
  expect(pictures[0]?.equals(pictures[1] as Buffer)).toBe(false);
  await expect(run("read_file", { path: "form.pdf", page: 3 })).rejects.toThrow("Its last is 2");
});

test("a notebook reads without its pictures, and can be edited from what was read", async () => {
  const png = randomBytes(45_000).toString("base64");
  const cells = [1, 2, 3, 4, 5].map((n) => ({ source: [`plot("${n}")`], outputs: [{ data: { "image/png": png } }] }));
  const json = JSON.stringify({ cells }, null, 1);
  const { text, disk } = fileTools({ "plots.ipynb": json });
  const shown = await text("read_file", { path: "plots.ipynb" });
  expect(shown.match(/of image\/png left out/g)).toHaveLength(5);
  await expect(text("write_file", { path: "plots.ipynb", content: shown })).rejects.toThrow("in place of its data");
  const find = shown.split("\n").findLast((line) => line.includes("plot(")) ?? "";
  await text("edit_file", { path: "plots.ipynb", find, replacement: find.replace("plot", "draw") });
  expect(disk("plots.ipynb")).toBe(json.replace('plot(\\"5', 'draw(\\"5'));
  expect(await text("search", { pattern: "draw\\(" })).toMatch(/^plots.ipynb:\d+: +"draw/);
});

test("search looks inside documents, shows the match in a long paragraph, and names what it could not read", async () => {
  const { text, at } = fileTools({
    "a.docx": docx(paragraph(`${"word ".repeat(200)}季度 end`)),
    "b.txt": "季度",
    "broken.xlsx": "PK",
    "deck.PPTX": sample("deck.pptx"),
    "old.doc": Buffer.from("d0cf11e0a1b11ae1", "hex"),
    "~$a.docx": "lock",
  });
  expect((await text("search", { pattern: "季度" })).split("\n").slice(0, 5)).toEqual([
    expect.stringMatching(/^a.docx:1:\[...\] .{50,130}季度 end$/),
    "b.txt:1:季度",
    "deck.PPTX:2:季度回顾",
    expect.stringContaining("Not searched: broken.xlsx is damaged"),
    expect.stringContaining("Not searched: old.doc is in an older binary Office format"),
  ]);
  writeFileSync(at("a.docx"), docx(paragraph("one") + paragraph("two")));
  expect(await text("search", { pattern: "two", path: "a.docx", context: 2 })).toBe(
    "a.docx-1-one\na.docx-2-\na.docx:3:two",
  );
});

test("a format that cannot be read is named, and text under such a name is text", async () => {
  const { text } = fileTools({ "a.odt": docx(""), "export.xls": "<table></table>" });
  await expect(text("read_file", { path: "a.odt" })).rejects.toThrow("OpenDocument");
  expect(await text("read_file", { path: "export.xls" })).toBe("<table></table>");
});

test("a sheet lists its formulas, once for each that is filled down, and one that Excel shares as each cell has it", async () => {
  const cell = (at: string, formula: string) => `<c r="${at}">${formula}<v>1</v></c>`;
  const first = `<f t="shared" si="0">SUM(A1,$A$1,A:A,'Q1 A1'!A1,Q1!A$1)&amp;"A1"&amp;LOG10(2)</f>`;
  const same = '<f t="shared" si="0"/>';
  const rows = [
    [cell("B1", first), cell("C1", same), cell("D1", "<f>A1*2</f>")],
    [cell("B2", same), cell("D2", "<f>A2*2</f>")],
    [cell("B3", same), cell("D3", "")],
    [cell("D4", "<f>A4*2</f>")],
  ];
  const { text } = fileTools({ "a.xlsx": xlsx(rows.map((cells) => `<row>${cells.join("")}</row>`).join("")) });
  expect((await text("read_file", { path: "a.xlsx" })).match(/^\[Formula.*/gm)).toEqual([
    `[Formula in B1, filled down to B3: =SUM(A1,$A$1,A:A,'Q1 A1'!A1,Q1!A$1)&"A1"&LOG10(2)]`,
    `[Formula in C1: =SUM(B1,$A$1,B:B,'Q1 A1'!B1,Q1!B$1)&"A1"&LOG10(2)]`,
    "[Formula in D1, filled down to D2: =A1*2]",
    "[Formula in D4: =A4*2]",
  ]);
});
