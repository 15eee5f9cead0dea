import { writeFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { convert, documentBench, output } from "./bench.ts";
import { CHART, REPORT, SHEETS } from "./samples.ts";

const PHRASES = [
  "第三季度销售报告Q3review",
  "日期：2026年10月8日",
  "从3~5天缩短到1~2天",
  "≥4℃时自动报警→值班人员。詳見臺灣",
  "whichR&Dchecked<twice>",
  "1,284.50",
  "1.续签华南的合同",
  "2.Hiretwoengineers",
  "SELECTregion,SUM(amount)--不含税",
  "3.Third4.Fourth",
  "1.数据截至9月30日。",
];

function expectReport(pdf) {
  const text = output("pdftotext", "-layout", pdf, "-").replace(/\s/g, "");
  for (const phrase of PHRASES) expect(text).toContain(phrase);
  expect(output("pdfimages", "-list", pdf)).toMatch(/ image /);
  expect(output("pdfinfo", "-url", pdf)).toContain("https://example.com/prices?a=1&b=2");
  expect(output("pdfinfo", pdf)).toMatch(/^Pages: +2$/m);
}

test("LibreOffice opens a docx and shows all that the Markdown held", async () => {
  const bench = documentBench({ "chart.svg": CHART });
  await bench.write({ path: "report.docx", markdown: REPORT });
  convert(bench.at("report.docx"), "pdf", bench.workspace);
  expectReport(bench.at("report.pdf"));
  expect(await bench.read("report.docx")).toMatch(/^## 下一步$/m);
});

test("a PDF holds all of it too, and a subset of every font that it uses", async () => {
  const bench = documentBench({ "chart.svg": CHART });
  expect(await bench.write({ path: "report.pdf", markdown: REPORT })).toContain("2-page PDF");
  expectReport(bench.at("report.pdf"));
  const fonts = output("pdffonts", bench.at("report.pdf")).trim().split("\n").slice(2);
  expect(fonts.join()).toContain("NotoSansSC");
  for (const font of fonts) expect(font).toMatch(/^\w+\+(Roboto|NotoSansSC).* yes yes yes /);
  expect(bench.bytes("report.pdf").length).toBeLessThan(200_000);
});

test("with our results taken out, LibreOffice calculates the same ones, and text stays text", async () => {
  const bench = documentBench();
  await bench.write({ path: "ours.xlsx", sheets: SHEETS });
  const parts = Object.entries(unzipSync(bench.bytes("ours.xlsx"))).map(([name, bytes]) => [
    name,
    strToU8(strFromU8(bytes).replace(/<\/f><v>[^<]*<\/v>/g, "</f>")),
  ]);
  writeFileSync(bench.at("bare.xlsx"), zipSync(Object.fromEntries(parts)));
  expect((await bench.read("bare.xlsx")).match(/no saved result/g)).toHaveLength(32);
  convert(bench.at("bare.xlsx"), "xlsx", bench.at("theirs"));

  // The last of 15 digits may differ.
  const rounded = (text) => text.replace(/\d+\.\d{9,}(e-\d+)?/g, (number) => Number(number).toPrecision(12));
  const ours = await bench.read("ours.xlsx");
  // LibreOffice saves TRUE in a formula as TRUE().
  const theirs = (await bench.read("theirs/bare.xlsx")).replace(/(TRUE|FALSE)\(\)/g, "$1");
  expect(rounded(theirs)).toBe(rounded(ours));
  expect(ours).toContain('007,上海华联,2026-07-01,"1,200",¥19.90,"¥23,880.00",35.3%');
  expect(ours).toContain("=cmd|' /C calc'!A0\n1-2,R&D <Ltd>,");
  expect(ours).toContain('lines _x0041_"\n110101199003071234,+86 市场部,');
  expect(ours).toContain("1/3,0.333333333333333\n");
  expect(ours).toContain('1)",2026-02-28\n');
});

test("no word is lost from a long table, a row taller than a page, a wide table or a long word", async () => {
  const words = (name, count) => Array.from({ length: count }, (_, n) => `${name}${n}x`);
  const table = (rows) =>
    [rows[0], rows[0].map(() => "---"), ...rows.slice(1)].map((row) => `| ${row.join(" | ")} |`).join("\n");
  const [long, tall, wide] = [words("l", 150), words("t", 1500), words("w", 32)];
  const markdown = [
    table([["Name", "More"], ...long.map((word) => [word, "more"])]),
    table([
      ["Name", "More"],
      ["tall", tall.join(" ")],
    ]),
    table([wide.slice(0, 16), wide.slice(16)]),
    "<!-- pagebreak -->",
    `\`\`\`\n${"Z".repeat(300)}\n\`\`\``,
    "Q".repeat(300),
  ].join("\n\n");
  const bench = documentBench();
  await bench.write({ path: "ours.pdf", markdown });
  await bench.write({ path: "word.docx", markdown });
  convert(bench.at("word.docx"), "pdf", bench.workspace);
  for (const pdf of ["ours.pdf", "word.pdf"]) {
    // Only what lies inside the margins.
    const text = output("pdftotext", ..."-x 55 -y 0 -W 485 -H 842".split(" "), bench.at(pdf), "-");
    expect([...long, ...tall, ...wide].filter((word) => !text.includes(word))).toEqual([]);
    expect([text.match(/Z/g).length, text.match(/Q/g).length]).toEqual([300, 300]);
    expect(text).toMatch(/\f\s*ZZZ/);
    expect(text.match(/Name/g).length).toBeGreaterThan(4);
  }
});
