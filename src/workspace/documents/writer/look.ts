// A docx or a workbook as pages to look at. Word and Excel are not here, so the content is set in our own layout.

import { columnName } from "../../../protocol/index.ts";
import { mainPart, readLinked } from "../reader/office/archive.ts";
import { listCounter, type NextLabel } from "../reader/office/word-lists.ts";
import { openWorkbook } from "../reader/office/workbook.ts";
import { child, children, descendants, isTrue, setting, type Xml } from "../reader/office/xml.ts";
import { type Align, type Block, INDENT, type Picture, type Span, withoutControls } from "./blocks.ts";
import type { InputOf, LaidOut } from "./job.ts";
import { packPdf } from "./pdf.ts";
import { pictureOf } from "./picture.ts";

type Scope = { styles: Map<string | undefined, Xml>; nextLabel: NextLabel; pictures: Map<string, Picture> };

/** More than a page can hold. */
const LINES_PER_PAGE = 60;
const COLUMNS_PER_TABLE = 12;
const EMU_PER_POINT = 12_700;
const SIDES: Record<string, Align> = { center: "center", right: "right", end: "right" };
const CHARACTERS: Record<string, string> = { tab: " ", br: "\n", cr: "\n", noBreakHyphen: "-" };

export async function layOut({ kind, bytes, page }: InputOf<"layOut">): Promise<LaidOut> {
  const blocks: Block[] = [];
  let lines = 0;
  let isStart = false;
  for await (const block of (kind === "docx" ? wordBlocks : sheetBlocks)(Buffer.from(bytes), page * LINES_PER_PAGE)) {
    isStart = lines >= page * LINES_PER_PAGE;
    if (isStart) break;
    blocks.push(block);
    lines += block.type === "table" ? block.rows.length : 1;
  }
  return { bytes: await packPdf(blocks, { isLandscape: kind === "xlsx" }), isStart };
}

function paragraph(text: string, align?: Align): Block {
  return { type: "paragraph", spans: [{ text: withoutControls(text) }], align };
}

/** With the numbers of rows and the letters of columns, by which formulas name cells. A wide sheet comes in parts. */
async function* sheetBlocks(bytes: Buffer, maxRows: number): AsyncGenerator<Block> {
  const workbook = await openWorkbook(bytes);
  for (const sheet of workbook.sheets.filter(({ hidden }) => !hidden)) {
    const rows: { number: number; texts: string[] }[] = [];
    for await (const row of workbook.read(sheet)) {
      if (!("cells" in row) || row.hidden || row.cells.length === 0) continue;
      if (rows.push({ number: row.number, texts: Array.from(row.cells, (cell) => cell?.shown ?? "") }) >= maxRows)
        break;
    }
    yield { type: "heading", level: 2, spans: [{ text: sheet.name }] };
    const width = rows.reduce((most, { texts }) => Math.max(most, texts.length), 0);
    for (let first = 0; first < width; first += COLUMNS_PER_TABLE) {
      const columns = Array.from({ length: Math.min(COLUMNS_PER_TABLE, width - first) }, (_, at) => first + at);
      const texts = [
        ["", ...columns.map(columnName)],
        ...rows.map((row) => [`${row.number}`, ...columns.map((at) => row.texts[at] ?? "")]),
      ];
      yield { type: "table", rows: texts.map((row) => row.map((text) => [paragraph(text)])) };
    }
    if (rows.length >= maxRows) yield paragraph("…");
  }
}

async function* wordBlocks(bytes: Buffer): AsyncGenerator<Block> {
  const main = await mainPart(bytes, "word/document.xml");
  const [document, links] = await Promise.all([main.read(), main.links()]);
  const styles = children(await readLinked(links, "styles"), "style");
  const scope: Scope = {
    styles: new Map(styles.map((style) => [style.attrs.styleId, style])),
    nextLabel: listCounter(await readLinked(links, "numbering")),
    pictures: new Map(),
  };
  for (const node of descendants(document, "p", "tbl")) {
    for (const { attrs } of descendants(node, "blip")) {
      const part = links.find(({ id }) => id === attrs.embed)?.part;
      // One that cannot be decoded is shown as a note.
      const picture = await part
        ?.bytes()
        .then((data) => pictureOf(part.path, data))
        .catch(() => undefined);
      if (picture && attrs.embed) scope.pictures.set(attrs.embed, picture);
    }
    yield* blocksOf(node, scope);
  }
}

function blocksOf(node: Xml, scope: Scope): Block[] {
  if (node.name === "p") return paragraphBlocks(node, scope);
  const rows = descendants(node, "tr").map((row) =>
    descendants(row, "tc").flatMap((cell) => {
      const spanned = Math.min(Number(setting(cell, "tcPr", "gridSpan") ?? 1), 64) - 1;
      return [
        descendants(cell, "p", "tbl").flatMap((each) => blocksOf(each, scope)),
        ...Array.from({ length: spanned }, () => []),
      ];
    }),
  );
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return width > 0
    ? [{ type: "table", rows: rows.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? [])) }]
    : [];
}

function paragraphBlocks(node: Xml, scope: Scope): Block[] {
  const id = setting(node, "pPr", "pStyle");
  const style = scope.styles.get(id);
  const property = (...path: string[]): string | undefined =>
    setting(node, "pPr", ...path) ?? setting(style, "pPr", ...path);
  const list = property("numPr", "numId");
  const label = list ? scope.nextLabel(list, property("numPr", "ilvl"), id).trimStart().replace(/^- /, "• ") : "";
  const spans = [{ text: label }, ...spansOf(node)];
  const text = spans.map((span) => span.text).join("");
  const name = setting(style, "name") ?? "";
  const level = /^title$/i.test(name) ? 1 : Number(/^heading ?(\d)$/i.exec(name)?.[1]);

  const blocks: Block[] = [];
  const indent = label ? (Number(property("numPr", "ilvl") ?? 0) + 0.3) * INDENT : 0;
  const body: Block = { type: "paragraph", spans, align: SIDES[property("jc") ?? ""], indent };
  if (!text.trim()) blocks.push(...(child(node, "pPr", "pBdr") ? [{ type: "rule" as const }] : []));
  else if (level) blocks.push({ type: "heading", level, spans });
  else if (name === "Code") blocks.push({ type: "code", text });
  else blocks.push(/quote/i.test(name) ? { type: "quote", blocks: [body] } : body);

  for (const drawing of descendants(node, "drawing", "pict", "object", "oMath")) {
    const picture = scope.pictures.get(descendants(drawing, "blip")[0]?.attrs.embed ?? "");
    const { cx, cy } = descendants(drawing, "extent")[0]?.attrs ?? {};
    const size = { width: Number(cx) / EMU_PER_POINT, height: Number(cy) / EMU_PER_POINT };
    if (picture && size.width > 0 && size.height > 0)
      blocks.push({ type: "image", picture: { ...picture, ...size }, alt: "" });
    else blocks.push(paragraph("[A drawing, chart or equation that is not shown]", "center"));
  }
  if (descendants(node, "br").some(({ attrs }) => attrs.type === "page")) blocks.push({ type: "pageBreak" });
  return blocks;
}

/** As it would be with every tracked change accepted. */
function spansOf(node: Xml, link?: string): Span[] {
  return node.children.flatMap((each): Span[] => {
    if (["pPr", "del", "moveFrom", "oMath"].includes(each.name)) return [];
    if (each.name !== "r") return spansOf(each, each.name === "hyperlink" ? "#" : link);
    const has = (name: string): boolean =>
      child(each, "rPr", name) !== undefined && isTrue(setting(each, "rPr", name) ?? "1");
    const text = each.children.map(({ name, text }) => (name === "t" ? text : (CHARACTERS[name] ?? ""))).join("");
    const position = setting(each, "rPr", "vertAlign");
    const code = setting(each, "rPr", "rStyle") === "InlineCode";
    const look = {
      bold: has("b"),
      italic: has("i"),
      strike: has("strike"),
      sup: position === "superscript",
      sub: position === "subscript",
    };
    return has("vanish") ? [] : [{ text: withoutControls(text), link, code, ...look }];
  });
}
