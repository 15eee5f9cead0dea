import { columnName, Failure, type SheetCells, type SheetRange } from "../../../../protocol/index.ts";
import { by, lines, note } from "../marks.ts";
import { type Link, partsOfType, readLinked } from "./archive.ts";
import type { Formatted } from "./cell-format.ts";
import { drawingText, linkedTexts } from "./drawing.ts";
import { formulaList } from "./formulas.ts";
import { openWorkbook, richText, type Sheet, type Workbook } from "./workbook.ts";
import { child, children, descendants, isTrue, type Xml } from "./xml.ts";

const MAX_BLANK_LINES = 3;

/** CSV for each sheet. What floats above a sheet stands before its rows, where the first page has it. */
export async function* sheetsText(bytes: Buffer): AsyncGenerator<string> {
  const workbook = await openWorkbook(bytes);
  const { sheets } = workbook;
  if (sheets.length > 1) yield `${note("Sheets", sheets.map(titleOf).join(", "))}\n`;
  for (const [index, sheet] of sheets.entries()) {
    const links = await sheet.part.links();
    const head = lines([`[Sheet ${titleOf(sheet)}]`, ...(await drawingsOf(links)), ...(await commentsOf(links))]);
    yield `${index > 0 ? "\n" : ""}${head}\n`;
    yield* rowsText(workbook, sheet, links);
  }
}

function titleOf({ name, hidden }: Sheet): string {
  return hidden ? `${name} (hidden)` : name;
}

async function drawingsOf(links: Link[]): Promise<string[]> {
  const [part] = partsOfType(links, "drawing");
  return part ? [drawingText(await part.read(), await linkedTexts(await part.links()))] : [];
}

/** A thread of comments is also stored as a plain one, for older programs. */
async function commentsOf(links: Link[]): Promise<string[]> {
  const comments = await readLinked(links, "comments");
  const authors = descendants(comments, "author").map(({ text }) => (text.startsWith("tc=") ? "" : text));
  return descendants(comments, "comment").map((comment) =>
    note(
      by(`comment on ${comment.attrs.ref}`, authors[Number(comment.attrs.authorId)]),
      richText(child(comment, "text")),
    ),
  );
}

async function* rowsText(workbook: Workbook, sheet: Sheet, links: Link[]): AsyncGenerator<string> {
  const formulas = formulaList();
  let last = 0;
  for await (const item of workbook.read(sheet, "cols", "mergeCells", "hyperlinks", "headerFooter")) {
    if (!("cells" in item)) {
      yield remarkOn(item, links).replace(/.$/, "$&\n");
      continue;
    }
    formulas.add(item.number, item.formulas);
    if (item.cells.length > 0) {
      const blanks = Math.max(0, item.number - last - 1);
      const gap = blanks > MAX_BLANK_LINES ? `[Rows ${last + 1}-${item.number - 1} are empty]\n` : "\n".repeat(blanks);
      yield `${gap}${item.hidden ? "[hidden row] " : ""}${Array.from(item.cells, csvCell).join(",")}\n`;
      last = item.number;
    }
  }
  yield formulas.text();
}

function remarkOn(node: Xml, links: Link[]): string {
  const list = (label: string, texts: (string | undefined)[]): string => note(label, texts.filter(Boolean).join(", "));
  if (node.name === "mergeCells")
    return list(
      "Merged cells",
      node.children.map(({ attrs }) => attrs.ref),
    );
  if (node.name === "headerFooter") {
    const words = node.children.map(({ text }) => text.replace(/&("[^"]*"|K[\dA-F]{6}|\d+|[A-Z])/g, " ").trim());
    return list(
      "Printed header and footer",
      words.filter((text) => text !== "Page"),
    );
  }
  if (node.name === "hyperlinks") {
    const targets = new Map<string | undefined, string>(links.map(({ id, target }) => [id, target]));
    return list(
      "Links",
      node.children.map(({ link, attrs }) => `${attrs.ref} ${targets.get(link) ?? attrs.location}`),
    );
  }
  const hidden = children(node, "col").filter(({ attrs }) => isTrue(attrs.hidden));
  const spans = hidden.map(({ attrs }) => new Set([attrs.min, attrs.max].map((at) => columnName(Number(at ?? 0) - 1))));
  return list(
    "Hidden columns",
    spans.map((span) => [...span].join("-")),
  );
}

function csvCell(cell: Formatted | undefined): string {
  const text = cell?.exact ? `${cell.shown} [${cell.exact}]`.trim() : (cell?.shown ?? "");
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export async function cellsInRange(bytes: Buffer, { sheet = 0, from = 1, count }: SheetRange): Promise<SheetCells> {
  const workbook = await openWorkbook(bytes);
  const chosen = workbook.sheets[sheet];
  if (!chosen) throw new Failure("bad_input", `has no sheet ${sheet + 1}.`);
  const sheets = workbook.sheets.map(({ name, hidden }) => ({ name, hidden }));
  const rows: SheetCells["rows"] = [];
  for await (const row of workbook.read(chosen)) {
    if (!("cells" in row) || row.number < from || row.cells.length === 0) continue;
    if (rows.length === count) return { sheets, rows, more: true };
    const { formulas, ...rest } = row;
    const cells = Array.from(row.cells, (cell) => cell?.shown ?? "");
    rows.push({ ...rest, cells, ...(formulas.length > 0 && { formulas: Array.from(formulas, (text) => text ?? "") }) });
  }
  return { sheets, rows, more: false };
}
