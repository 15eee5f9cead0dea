import {
  Document,
  ExternalHyperlink,
  Footer,
  type IBorderOptions,
  type ILevelsOptions,
  ImageRun,
  type IParagraphOptions,
  type IParagraphStyleOptions,
  type IStylesOptions,
  Packer,
  PageBreak,
  PageNumber,
  Paragraph,
  type ParagraphChild,
  TableCell,
  TableRow,
  TextRun,
  Table as WordTable,
} from "docx";
import {
  type Block,
  CELL_PADDING,
  COLORS,
  fitted,
  headingStyle,
  INDENT,
  isShortRow,
  PAGE,
  SIZES,
  type Span,
  type Table,
  TEXT_WIDTH,
  tableLayout,
  titleOf,
} from "./blocks.ts";

type Numbering = { reference: string; levels: ILevelsOptions[] };

/** `depth` counts the lists around, `size` is set where a table's text shrinks, and `lists` is gathered on the way. */
type Scope = { room: number; depth: number; style?: string; size?: number; lists: Numbering[] };

const BODY_FONT = { ascii: "Arial", hAnsi: "Arial", cs: "Arial", eastAsia: "Microsoft YaHei" };
const CODE_FONT = { ...BODY_FONT, ascii: "Courier New", hAnsi: "Courier New" };
const DEEPEST_LEVEL = 8;
const PIXELS_PER_POINT = 4 / 3;

/** Word measures in twentieths of a point, and type in halves. */
const twips = (points: number): number => Math.round(points * 20);
const halves = (points: number): number => Math.round(points * 2);
const line = (points: number, color: string, space = 0): IBorderOptions => ({
  style: "single",
  size: points * 8,
  color,
  space,
});
const NO_LINE: IBorderOptions = { style: "none", size: 0, color: "auto" };

export async function packDocx(blocks: Block[]): Promise<Uint8Array> {
  const scope: Scope = { room: TEXT_WIDTH, depth: 0, lists: [] };
  const children = contentOf(blocks, scope);
  const margin = twips(PAGE.margin);
  const page = {
    size: { width: twips(PAGE.width), height: twips(PAGE.height) },
    margin: { top: margin, right: margin, bottom: margin, left: margin },
  };
  const number = new Paragraph({ style: "Footer", children: [new TextRun({ children: [PageNumber.CURRENT] })] });
  const document = new Document({
    title: titleOf(blocks),
    creator: "Longhaul",
    lastModifiedBy: "Longhaul",
    styles: styles(),
    numbering: { config: scope.lists },
    sections: [{ properties: { page }, footers: { default: new Footer({ children: [number] }) }, children }],
  });
  return Packer.toBuffer(document);
}

/** The look is all in named styles, so that a person can change it in Word. */
function styles(): IStylesOptions {
  const headings = [1, 2, 3, 4, 5, 6].map((level) => {
    const { size, before, after } = headingStyle(level);
    const spacing = { before: twips(before + 4), after: twips(after), line: 240, lineRule: "auto" };
    const paragraph = { spacing, keepNext: true, keepLines: true, outlineLevel: level - 1 };
    return [`heading${level}`, { run: { size: halves(size), bold: true, color: COLORS.accent }, paragraph }];
  });
  const style = (name: string, look: Omit<IParagraphStyleOptions, "id">): IParagraphStyleOptions => ({
    id: name.replace(" ", ""),
    name,
    basedOn: "Normal",
    ...look,
  });
  const inset = { left: twips(INDENT / 2), right: twips(INDENT / 2) };
  const padding = line(0.5, COLORS.fill, 6);
  return {
    default: {
      document: {
        run: { font: BODY_FONT, size: halves(SIZES.body), color: COLORS.text, language: { eastAsia: "zh-CN" } },
        paragraph: { spacing: { after: twips(8), line: twips(SIZES.body * 1.5), lineRule: "atLeast" } },
      },
      ...Object.fromEntries(headings),
      hyperlink: { run: { color: COLORS.link } },
      listParagraph: { paragraph: { spacing: { after: twips(4) } } },
    },
    characterStyles: [{ id: "InlineCode", name: "Inline Code", run: { font: CODE_FONT } }],
    paragraphStyles: [
      { id: "Normal", name: "Normal", quickFormat: true },
      style("Quote", {
        run: { color: COLORS.quiet },
        paragraph: { indent: inset, spacing: { before: twips(8) }, border: { left: line(2.5, COLORS.line, 8) } },
      }),
      style("Code", {
        run: { font: CODE_FONT, size: halves(SIZES.code) },
        paragraph: {
          indent: inset,
          spacing: { before: twips(6), after: twips(12), line: twips(SIZES.code * 1.4), lineRule: "atLeast" },
          shading: { type: "clear", fill: COLORS.fill },
          border: { top: padding, left: padding, bottom: padding, right: padding },
        },
      }),
      style("Table Text", {
        run: { size: halves(SIZES.table) },
        paragraph: { spacing: { after: 0, line: twips(13), lineRule: "atLeast" } },
      }),
      style("Table Heading", { basedOn: "TableText", run: { bold: true }, paragraph: { keepNext: true } }),
      style("Footer", { run: { size: halves(SIZES.footer), color: COLORS.quiet }, paragraph: { alignment: "center" } }),
    ],
  };
}

function contentOf(blocks: Block[], scope: Scope): (Paragraph | WordTable)[] {
  return blocks.flatMap((block) => blockOf(block, scope));
}

function blockOf(block: Block, scope: Scope): (Paragraph | WordTable)[] {
  const indent = scope.depth > 0 ? { left: twips(scope.depth * INDENT) } : undefined;
  const paragraph = (options: IParagraphOptions): Paragraph[] => [
    new Paragraph({ style: scope.style, indent, ...options }),
  ];
  switch (block.type) {
    case "heading":
      return paragraph({ style: `Heading${block.level}`, children: runsOf(block.spans, scope) });
    case "paragraph":
      return paragraph({ alignment: block.align, children: runsOf(block.spans, scope) });
    case "list":
      return listOf(block.items, block.start, scope);
    case "quote":
      return contentOf(block.blocks, { ...scope, style: "Quote", room: scope.room - INDENT });
    case "code":
      return paragraph({ style: "Code", children: runsOf([{ text: block.text }], scope) });
    case "image": {
      const { type, data } = block.picture;
      const { width, height } = fitted(block.picture, scope.room);
      const transformation = { width: width * PIXELS_PER_POINT, height: height * PIXELS_PER_POINT };
      const altText = { name: "Picture", description: block.alt };
      return paragraph({ alignment: "center", children: [new ImageRun({ type, data, transformation, altText })] });
    }
    case "table":
      // A table has no space of its own below it, and two that touch become one.
      return [tableOf(block, scope), ...paragraph({ spacing: { after: 0, line: twips(10), lineRule: "exact" } })];
    case "rule":
      return paragraph({ border: { bottom: line(0.5, COLORS.line) }, spacing: { line: twips(6), lineRule: "exact" } });
    case "pageBreak":
      return paragraph({ children: [new PageBreak()] });
  }
}

/** Each numbered list has a numbering of its own, so that it counts from its own start. */
function listOf(items: Block[][], start: number | undefined, scope: Scope): (Paragraph | WordTable)[] {
  const level = Math.min(scope.depth, DEEPEST_LEVEL);
  const reference = start === undefined ? "bullets" : `list${scope.lists.length}`;
  if (!scope.lists.some((list) => list.reference === reference)) {
    const levels = Array.from(
      { length: DEEPEST_LEVEL + 1 },
      (_, at): ILevelsOptions => ({
        level: at,
        ...(start === undefined
          ? { format: "bullet", text: at % 2 ? "–" : "•" }
          : { format: "decimal", text: `%${at + 1}.`, start }),
        style: { paragraph: { indent: { left: twips((at + 1) * INDENT), hanging: twips(INDENT - 2) } } },
      }),
    );
    scope.lists.push({ reference, levels });
  }
  const inner = { ...scope, depth: scope.depth + 1, room: scope.room - INDENT, style: scope.style ?? "ListParagraph" };
  return items.flatMap((item) => {
    const spans = item[0]?.type === "paragraph" ? item[0].spans : undefined;
    const first = new Paragraph({
      style: inner.style,
      numbering: { reference, level },
      children: runsOf(spans ?? [], scope),
    });
    return [first, ...contentOf(item.slice(spans ? 1 : 0), inner)];
  });
}

function tableOf(table: Table, scope: Scope): WordTable {
  const { widths, size, padding } = tableLayout(table, scope.room);
  const rows = table.rows.map((row, index) => {
    const isHeader = index === 0;
    const style = isHeader ? "TableHeading" : "TableText";
    const children = row.map((cell, at) => {
      const width = widths[at] ?? 0;
      const inner = {
        ...scope,
        room: width - 2 * padding,
        depth: 0,
        style,
        size: size < SIZES.table ? size : undefined,
      };
      return new TableCell({
        width: { size: twips(width), type: "dxa" },
        children: cell.length > 0 ? contentOf(cell, inner) : [new Paragraph({ style })],
        ...(isHeader && { shading: { type: "clear", fill: COLORS.fill }, borders: { bottom: line(1, COLORS.accent) } }),
      });
    });
    return new TableRow({ children, tableHeader: isHeader || undefined, cantSplit: isShortRow(row, widths, size) });
  });
  const [x, y, rule] = [twips(padding), twips(CELL_PADDING.y), line(0.5, COLORS.line)];
  return new WordTable({
    rows,
    layout: "fixed",
    width: { size: twips(scope.room), type: "dxa" },
    columnWidths: widths.map(twips),
    indent: { size: twips(scope.depth * INDENT), type: "dxa" },
    margins: { left: x, right: x, top: y, bottom: y },
    borders: {
      top: NO_LINE,
      left: NO_LINE,
      right: NO_LINE,
      insideVertical: NO_LINE,
      insideHorizontal: rule,
      bottom: rule,
    },
  });
}

function runsOf(spans: Span[], { size }: Scope): ParagraphChild[] {
  return spans.flatMap(({ text, bold, italic, strike, code, sup, sub, link }): ParagraphChild[] => {
    const style = link ? "Hyperlink" : code ? "InlineCode" : undefined;
    const look = { style, bold, italics: italic, strike, superScript: sup, subScript: sub, size: size && halves(size) };
    const runs = text.split("\n").map((each, index) => new TextRun({ ...look, text: each, break: Math.min(index, 1) }));
    return link ? [new ExternalHyperlink({ link: URL.parse(link)?.href ?? link, children: runs })] : runs;
  });
}
