import { joinRuns, marksOf } from "../marks.ts";
import { mainPart, type Part, partsOfType, readLinked } from "./archive.ts";
import { builtInFormat, type Formatted, formatNumber } from "./cell-format.ts";
import { columnOf, formulaReader } from "./formulas.ts";
import { child, children, isTrue, setting, type Xml } from "./xml.ts";

const NO_RESULT = "[no saved result]";

export type Sheet = { name: string; hidden: boolean; part: Part };

/** `cells` and `formulas` have holes where the sheet has none. */
export type Row = {
  number: number;
  hidden: boolean;
  cells: (Formatted | undefined)[];
  formulas: (string | undefined)[];
};

export type Workbook = {
  sheets: Sheet[];
  /** Rows as they are unpacked, and in their places the `others` of the sheet's elements. */
  read(sheet: Sheet, ...others: string[]): AsyncGenerator<Row | Xml>;
};

type Style = { pattern?: string; struck: boolean };

export async function openWorkbook(bytes: Buffer): Promise<Workbook> {
  const main = await mainPart(bytes, "xl/workbook.xml");
  const [book, links] = await Promise.all([main.read(), main.links()]);
  const styles = stylesOf(await readLinked(links, "styles"));
  const from1904 = isTrue(child(book, "workbookPr")?.attrs.date1904);
  // Libraries that cannot calculate save 0 as each result, and ask for a calculation on opening.
  const isUncalculated = isTrue(child(book, "calcPr")?.attrs.fullCalcOnLoad);
  const sheets = children(child(book, "sheets"), "sheet").map(({ link, attrs: { name = "", state = "visible" } }) => {
    const part = links.find(({ id }) => id === link)?.part;
    if (!part) throw new Error(`the sheet ${name} is missing`);
    return { name, hidden: state !== "visible", part };
  });

  // Strings are stored in the order of their first use, so the first rows need only the first of them.
  const strings: string[] = [];
  const unread = partsOfType(links, "sharedStrings")[0]?.stream("si");
  async function sharedString(index: number): Promise<string> {
    while (strings.length <= index) {
      const next = await unread?.next();
      if (!next || next.done) throw new Error("the text of a cell is missing");
      strings.push(richText(next.value));
    }
    return strings[index] ?? "";
  }

  function formatCell(cell: Xml, formula: string | undefined): Formatted {
    const stored = child(cell, "v")?.text;
    const { t: type = "n", s: style = 0 } = cell.attrs;
    const isSaved = stored ? !(isUncalculated && stored === "0") : type === "str" && stored === "" && !isUncalculated;
    if (child(cell, "f") && !isSaved) return { shown: `${formula ?? "="} ${NO_RESULT}` };
    if (type === "inlineStr") return { shown: richText(child(cell, "is")) };
    if (!stored) return { shown: "" };
    if (type === "b") return { shown: isTrue(stored) ? "TRUE" : "FALSE" };
    return type === "n" ? formatNumber(stored, styles[Number(style)]?.pattern, from1904) : { shown: unescaped(stored) };
  }

  async function* read(sheet: Sheet, ...others: string[]): AsyncGenerator<Row | Xml> {
    const formulaOf = formulaReader();
    let number = 0;
    for await (const node of sheet.part.stream("row", ...others)) {
      if (node.name !== "row") {
        yield node;
        continue;
      }
      number = Number(node.attrs.r ?? number + 1);
      const cells: Row["cells"] = [];
      const formulas: Row["formulas"] = [];
      let column = -1;
      for (const cell of children(node, "c")) {
        column = cell.attrs.r ? columnOf(cell.attrs.r) : column + 1;
        const formula = formulaOf(cell, column, number);
        const index = cell.attrs.t === "s" && child(cell, "v")?.text;
        const value = index
          ? { shown: strings[Number(index)] ?? (await sharedString(Number(index))) }
          : formatCell(cell, formula);
        if (formula && !value.shown.endsWith(NO_RESULT)) formulas[column] = formula;
        if (value.shown && styles[Number(cell.attrs.s ?? 0)]?.struck) value.shown = `~~${value.shown}~~`;
        if (value.shown || value.exact) cells[column] = value;
      }
      yield { number, hidden: isTrue(node.attrs.hidden), cells, formulas };
    }
  }

  return { sheets, read };
}

function stylesOf(sheet: Xml | undefined): Style[] {
  const custom = new Map(
    children(child(sheet, "numFmts"), "numFmt").map(({ attrs }) => [attrs.numFmtId, attrs.formatCode]),
  );
  const fonts = children(child(sheet, "fonts"), "font");
  return children(child(sheet, "cellXfs"), "xf").map(({ attrs }) => ({
    pattern: custom.get(attrs.numFmtId) ?? builtInFormat(Number(attrs.numFmtId)),
    struck: isStruck(fonts[Number(attrs.fontId)]),
  }));
}

function isStruck(font: Xml | undefined): boolean {
  return child(font, "strike") !== undefined && isTrue(setting(font, "strike") ?? "1");
}

/** Without the phonetic guides, which are stored beside the text. */
export function richText(node: Xml | undefined): string {
  const runs = children(node, "r").map((run) => {
    const position = setting(run, "rPr", "vertAlign");
    const styles = {
      struck: isStruck(child(run, "rPr")),
      superscript: position === "superscript",
      subscript: position === "subscript",
    };
    return { text: child(run, "t")?.text ?? "", marks: marksOf(styles) };
  });
  return unescaped((child(node, "t")?.text ?? "") + joinRuns(runs));
}

function unescaped(text: string): string {
  return text
    .replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");
}
