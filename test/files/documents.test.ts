import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { docx, paragraph, pdf, table, xlsx } from "./document-samples.ts";
import { COMMENT, fileTools } from "./support.ts";

test("a Chinese PDF is read in pages, afresh when it changes, and never edited", async () => {
  const { text, at } = fileTools({ "A.PDF": pdf([COMMENT, ""]) });
  expect(await text("read_file", { path: "A.PDF" })).toBe(
    `[Page 1]\n${COMMENT}\n\n[Page 2]\n[Little or no text: blank, or a picture]\n[Shown as pictures: page 2. To see any other, pass page.]`,
  );
  expect(await text("read_file", { path: "A.PDF", limit: 1 })).toContain("[Page 1]\n[Lines 1-1 of 5. Next: offset=2]");
  await expect(text("edit_file", { path: "A.PDF", find: "PDF", replacement: "" })).rejects.toThrow("document");
  writeFileSync(at("A.PDF"), pdf(["new"]));
  expect(await text("read_file", { path: "A.PDF" })).toMatch(/^\[Page 1\]\nnew\n\[Pictures .* left out/);
});

test("a docx keeps its headings, text and tables", async () => {
  const rows = [
    ["名称", "", "数量"],
    ["梨", "甜", "3"],
  ];
  const { text } = fileTools({ "a.docx": docx(paragraph("报告", "Heading1") + paragraph("a_b*c") + table(rows)) });
  expect(await text("read_file", { path: "a.docx" })).toBe("# 报告\n\na_b*c\n\n| 名称 |  | 数量 |\n| 梨 | 甜 | 3 |");
});

test("an xlsx keeps its dates, digits and empty cells", async () => {
  const row = `<row r="1"><c r="A1" t="inlineStr"><is><t>梨, 甜</t></is></c><c r="C1" s="1"><v>45292</v></c>
    <c r="D1"><v>12345678901234567</v></c><c r="E1"><f>1+1</f><v>2</v></c></row>`;
  const { text } = fileTools({ "a.xlsx": xlsx(row) });
  expect(await text("read_file", { path: "a.xlsx" })).toBe(
    '[Sheet 销售]\n"梨, 甜",,2024-01-01,12345678901234567,2\n[Formula in E1: =1+1]\n',
  );
});

function declaring256Megabytes(archive: Buffer) {
  const directoryEntry = archive.lastIndexOf("PK\x01\x02");
  archive.writeUInt32LE(2 ** 28, directoryEntry + 24);
  return archive;
}

const OLE = Buffer.from("d0cf11e0a1b11ae1", "hex");
const password = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${"1".repeat(64)}>/U<${"2".repeat(64)}>>>`;

test.each([
  ["broken.pdf", "damaged", "%PDF-1.4 nothing"],
  ["locked.pdf", "password", pdf(["a"], password)],
  ["cut.docx", "damaged", docx(paragraph("a")).subarray(0, 60)],
  ["locked.xlsx", "protected by a password", Buffer.concat([OLE, Buffer.from("EncryptedPackage", "utf16le")])],
  ["renamed.xlsx", "older Office format", OLE],
  ["empty.pptx", "empty file", ""],
  ["bomb.docx", "unpacks to over 200 MB", declaring256Megabytes(docx(randomBytes(400_000).toString("hex")))],
])("%s is refused: %s", async (path, fault, content) => {
  await expect(fileTools({ [path]: content }).text("read_file", { path })).rejects.toThrow(fault);
});

test("Stop ends a conversion", async () => {
  const { text, stop } = fileTools({ "a.pdf": pdf(["a"]) });
  const reading = text("read_file", { path: "a.pdf" });
  stop.abort();
  await expect(reading).rejects.toThrow("aborted");
});
