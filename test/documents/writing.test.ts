import { writeFileSync } from "node:fs";
import { Transformer } from "@napi-rs/image";
import { strFromU8, unzipSync } from "fflate";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { documentBench, output } from "./bench.ts";
import { CHART, REPORT, SHEETS } from "./samples.ts";

const sheet = (...cells) => [{ name: "S", rows: [["Head"], ...cells.map((cell) => [cell])] }];
const xlsx = (...cells) => ({ path: "a.xlsx", sheets: sheet(...cells) });
const docx = (markdown) => ({ path: "a.docx", markdown });
const partOf = (bytes, name) => strFromU8(unzipSync(bytes)[name]);

const FILES = {
  "bad.png": "not a picture",
  "bad.json": "[{",
  "rows.json": '[{"name": "S"}]',
  "linked.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="bad.png"/></svg>',
  "emoji.svg": CHART.replace("Export", "🧿"),
};

test.each([
  [{ path: "a.doc", markdown: "x" }, "must end in .docx, .pdf or .xlsx"],
  [{ path: "a.xlsx", markdown: "x" }, "give either sheets or source"],
  [{ ...docx("x"), source: "bad.json" }, "give either markdown or source"],
  [{ path: "a.docx", source: "gone.md" }, "gone.md does not exist"],
  [{ path: "a.xlsx", source: "bad.json" }, "bad.json must hold sheets as JSON"],
  [{ path: "a.xlsx", source: "rows.json" }, "rows"],
  [docx("<!-- nothing -->"), "would be empty"],
  [docx("| a |\n| - |\n| b | c |"), "line 3 has more cells"],
  [docx("![](gone.png)"), "gone.png does not exist"],
  [docx("![](bad.png)"), "the image bad.png is damaged"],
  [docx("![](https://example.invalid/a.png)"), "nothing is fetched"],
  [docx("![](linked.svg)"), "refers to another file"],
  [docx("![](emoji.svg)"), "no one font"],
  [{ path: "a.pdf", markdown: "Done 🧿 \u{10fffd}" }, "🧿 (U+1F9FF), \u{10fffd} (U+10FFFD) cannot be drawn"],
  [{ path: "a.pdf", markdown: "שלום" }, "right-to-left"],
  [{ path: "a.xlsx", sheets: [{ name: "a/b", rows: [] }] }, "a name that Excel allows"],
  [{ path: "a.xlsx", sheets: [...sheet(1), { name: "s", rows: [] }] }, "the name of another"],
  [xlsx(2 ** 60), "S!A2 has over 15 digits"],
  [xlsx("x".repeat(40_000)), "limit of 32767"],
  [xlsx({ value: "2026-02-30", format: "yyyy-mm-dd" }), "which is no date"],
  [xlsx({ value: 1, format: '0"' }), "not one of Excel's"],
  [xlsx({ formula: "=" }), "S!A2"],
  [xlsx({ formula: "SUM(B1:B2" }), "S!A2, =SUM(B1:B2, is not well formed"],
  [xlsx({ formula: "1+2 3" }), "not well formed"],
  [xlsx({ formula: "1+2)*(3" }), "not well formed"],
  [xlsx({ formula: "SUM(1;2)" }), "not well formed"],
  [xlsx({ formula: "IFERROR(ROUND(),0)" }), "not well formed"],
  [xlsx({ formula: "cmd|' /C calc'!A0" }), "not well formed"],
  [xlsx({ formula: 'IFERROR(WEBSERVICE("x"),0)' }), "uses webservice"],
  [xlsx({ formula: "price*2" }), "uses price"],
  [xlsx({ formula: "Other!A1" }), "names a sheet Other"],
  [xlsx({ formula: "A2+1" }), "depends on itself"],
  [xlsx({ formula: "IFERROR(SUMPRODUCT(ROUND(B1:B3,0)),0)" }), "helper column"],
  [xlsx({ formula: "SUMPRODUCT(ISNUMBER(B1:B3)*1)" }), "helper column"],
  [xlsx({ formula: 'SUM(COUNTIF(B1:B3,{"a","b"}))' }), "helper column"],
  [xlsx({ formula: "SEQUENCE(3)" }), "several values"],
])("bad input %# names its cause and writes nothing", async (input, cause) => {
  const bench = documentBench(FILES);
  await expect(bench.write(input)).rejects.toThrow(cause);
  expect(bench.exists(input.path)).toBe(false);
});

test("a revision that fails leaves the document as it was", async () => {
  const bench = documentBench();
  await bench.write(xlsx(1));
  const before = bench.bytes("a.xlsx");
  await expect(bench.write(xlsx({ formula: "SUM(" }))).rejects.toThrow("a.xlsx was not written");
  expect(bench.bytes("a.xlsx")).toEqual(before);
});

test("the model is told of errors in cells, and of strings that it may have meant otherwise", async () => {
  const text = await documentBench().write(xlsx({ formula: "1/0" }, "=A1", { value: "12.5", format: "0.0" }, "007"));
  expect(text).toContain("Formulas that give errors: S!A2 #DIV/0!.");
  expect(text).toMatch(/Kept as text, since a formula.*: S!A3 =A1\./);
  expect(text).toMatch(/Kept as text, which formats and sums pass over: S!A4 12\.5\./);
});

test("formulas are stored as Excel needs them, whatever the sheets are called", async () => {
  const bench = documentBench();
  const formulas = ["xlookup(2,Sheet1!A2:A3,Sheet1!A2:A3)", "SUM(IF(Sheet1!A2:A3>1,1,0))", "+'Bob''s'!A2*1e3"];
  const sheets = [
    { name: "Sheet2", rows: [["x"], ...formulas.map((formula) => [{ formula }])] },
    { name: "Sheet1", rows: [["x"], [1], [2]] },
    { name: "Bob's", rows: [["x"], [1e-7]] },
    { name: "Empty", rows: [] },
  ];
  await bench.write({ path: "a.xlsx", sheets });
  const xml = partOf(bench.bytes("a.xlsx"), "xl/worksheets/sheet1.xml");
  expect(xml).toContain("<f>_xlfn.XLOOKUP(2,'Sheet1'!A2:A3,'Sheet1'!A2:A3)</f><v>2</v>");
  expect(xml).toContain('<f t="array" ref="A3">SUM(IF(');
  expect(await bench.read("a.xlsx")).toContain("x\n2\n1\n0.0001\n");
});

test("a source is read as people save it, with its images beside it, and an edit to it revises the document", async () => {
  const markdown = "# 报告\r\n\r\n收入增长了，这是本季度最重要的结果。\r\n\r\n![图](my%20chart.svg)\r\n";
  const files = {
    "notes/bom.md": `\ufeff${markdown}`,
    "notes/gbk.md": iconv.encode(markdown, "gbk"),
    "notes/my chart.svg": CHART,
  };
  const bench = documentBench({ ...files, "sheets.json": `\ufeff${JSON.stringify(SHEETS)}` });
  await bench.write({ path: "out/A.DOCX", source: "notes/bom.md" });
  await bench.write({ path: "b.docx", source: "notes/gbk.md" });
  expect(await bench.read("out/A.DOCX")).toMatch(/# 报告\n\n收入增长了.*\n\n\[Picture.*: 图\]/);
  expect(await bench.read("b.docx")).toBe(await bench.read("out/A.DOCX"));

  await bench.run("edit_file", { path: "notes/bom.md", find: "增长", replacement: "下降" });
  expect(await bench.write({ path: "out/A.DOCX", source: "notes/bom.md" })).toMatch(/^Replaced .*\(\+1 -1 lines\)/);
  await bench.write({ path: "c.xlsx", source: "sheets.json" });
  expect(await bench.read("c.xlsx")).toContain("¥67,630.80");
});

test("a document that the person made or changed is replaced only on purpose, after it was read", async () => {
  const theirs = documentBench();
  await theirs.write(docx("Their words"));
  const bench = documentBench({ "a.docx": theirs.bytes("a.docx") });
  const again = { ...docx("Mine"), replace: true };
  await expect(bench.write(again)).rejects.toThrow("Write to a new name");
  await bench.read("a.docx");
  await expect(bench.write(docx("Mine"))).rejects.toThrow("would lose its layout");
  expect(await bench.write(again)).toContain("undo brings it back");

  await bench.read("a.docx");
  expect(await bench.write(docx("Mine, revised"))).not.toContain("undo");
  writeFileSync(bench.at("a.docx"), theirs.bytes("a.docx"));
  await expect(bench.write(docx("Mine"))).rejects.toThrow("not as you wrote it");
  await expect(bench.write(again)).rejects.toThrow("has changed since");
  expect(bench.bytes("a.docx")).toEqual(theirs.bytes("a.docx"));
});

test("lines wrapped in an editor are joined, short ones are kept, and only web links are live", async () => {
  const bench = documentBench();
  const [english, chinese] = ["word ".repeat(14).trim(), "字".repeat(35)];
  const markdown = `${english}\nend\n\n${chinese}\n完\n\nAda\nLondon\u0007\n\n[run](file:///a.exe)`;
  expect(await bench.write(docx(markdown))).toContain("became plain text");
  expect(await bench.read("a.docx")).toContain(`${english} end\n\n${chinese}完\n\nAda\nLondon\n\nrun`);
});

test("what our fonts lack comes from this computer's, and other formats of image are converted", async () => {
  const picture = Transformer.fromRgbaPixels(Buffer.alloc(3000 * 30 * 4, 200), 3000, 30);
  const bench = documentBench({ "a.webp": await picture.webp(), "a.jpg": await picture.jpeg() });
  await bench.write({ path: "a.pdf", markdown: "한국어 Ελληνικά ![](a.webp) ![][photo]\n\n[photo]: a.jpg" });
  expect(await bench.read("a.pdf")).toContain("한국어 Ελληνικά");
  expect(output("pdfimages", "-list", bench.at("a.pdf")).match(/ image +2400 +24 /g)).toHaveLength(2);
});

test("a docx and a sheet can be looked at, and the picture says whose layout it is", async () => {
  const bench = documentBench({ "chart.svg": CHART, "bad.docx": "no zip" });
  await bench.write(docx(REPORT));
  await bench.write(xlsx(...Array.from({ length: 5000 }, (_, n) => n)));
  const look = (path, page) => bench.run("read_file", { path, page });
  const [first, second, cells] = [await look("a.docx", 1), await look("a.docx", 2), await look("a.xlsx", 3)];
  expect(first.text).toMatch(/第三季度.*\[Page 1 of 2, in Longhaul's own layout, not Word's/s);
  expect(cells.text).toMatch(/^\[Page 3 of more, in Longhaul's own layout, not Excel's/);
  expect(first.images[0]).not.toEqual(second.images[0]);

  // The chart's bars are the only large area of their colour.
  const pixels = await new Transformer(first.images[0]).rawPixels();
  expect(pixels.toString("hex").match(/1f3a5fff/g).length).toBeGreaterThan(50_000);
  await expect(look("a.docx", 3)).rejects.toThrow("has no page 3");
  await expect(look("bad.docx", 2)).rejects.toThrow("bad.docx is damaged");
});
