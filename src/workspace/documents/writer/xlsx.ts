// The XML is written here, since the kept libraries for it cannot store a formula's result beside the formula.
import { strToU8, zipSync } from "fflate";
import { columnName } from "../../../protocol/index.ts";
import { formatNumber } from "../reader/office/cell-format.ts";
import { COLORS, widthOf } from "./blocks.ts";
import { type Filled, type FilledSheet, quoted } from "./sheet.ts";

type Style = { format: string; bold: boolean; isHeader: boolean; side: string; wraps: boolean };

/** Gives the number under which a thing is listed, and lists it on its first use. */
type Index = Map<string, number>;

const OPEN_XML = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`;
const RELATIONS = `${OPEN_XML}/officeDocument/2006/relationships`;
const FIRST_OWN_FORMAT = 164;
/** In letters. */
const COLUMN = { least: 8, most: 60, padding: 4 };
const UPRIGHT_PAGE_LETTERS = 95;
const LINE_POINTS = 15;
const MAX_ROW_POINTS = 409;

function numberIn(index: Index, key: string): number {
  if (!index.has(key)) index.set(key, index.size);
  return index.get(key) ?? 0;
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Excel spells what XML cannot hold as `_x0007_`, so text that looks like that is spelled out too. */
function cellText(text: string): string {
  const spelled = (character: string): string => `_x${character.charCodeAt(0).toString(16).padStart(4, "0")}_`;
  return escaped(
    text.replace(/\r\n?/g, "\n").replace(/_(?=x[\da-fA-F]{4}_)|(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, spelled),
  );
}

export function packWorkbook(sheets: FilledSheet[]): Uint8Array {
  const strings: Index = new Map();
  const styles: Index = new Map();
  // The first style is that of every cell outside the table.
  numberIn(styles, JSON.stringify({ format: "General", bold: false, side: "general", wraps: false }));
  const parts = [
    ...sheets.map((sheet, at) => ({
      type: "worksheet",
      path: `worksheets/sheet${at + 1}.xml`,
      xml: sheetXml(sheet, strings, styles),
    })),
    { type: "styles", path: "styles.xml", xml: stylesXml([...styles.keys()].map((key) => JSON.parse(key))) },
    { type: "sharedStrings", path: "sharedStrings.xml", xml: stringsXml([...strings.keys()]) },
  ];
  const override = (path: string, type: string): string =>
    `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  const files = {
    "[Content_Types].xml": `<Types xmlns="${OPEN_XML}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Default Extension="xml" ContentType="application/xml"/>
      ${override("workbook.xml", "sheet.main")}${parts.map(({ path, type }) => override(path, type)).join("")}</Types>`,
    "_rels/.rels": relationsXml([{ type: "officeDocument", path: "xl/workbook.xml" }]),
    "xl/workbook.xml": workbookXml(sheets),
    "xl/_rels/workbook.xml.rels": relationsXml(parts),
    ...Object.fromEntries(parts.map(({ path, xml }) => [`xl/${path}`, xml])),
  };
  const head = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(head + xml)])), {
    level: 4,
  });
}

function relationsXml(parts: { type: string; path: string }[]): string {
  const each = parts.map(
    ({ type, path }, at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${OPEN_XML}/package/2006/relationships">${each.join("")}</Relationships>`;
}

/** The header row is printed on every page. */
function workbookXml(sheets: FilledSheet[]): string {
  const listed = sheets.map(
    ({ name }, at) => `<sheet name="${escaped(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const titles = sheets.map(
    ({ name }, at) =>
      `<definedName name="_xlnm.Print_Titles" localSheetId="${at}">${escaped(quoted(name))}!$1:$1</definedName>`,
  );
  return `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews>
    <sheets>${listed.join("")}</sheets><definedNames>${titles.join("")}</definedNames></workbook>`;
}

function stringsXml(strings: string[]): string {
  return `<sst ${MAIN}>${strings.map((text) => `<si><t xml:space="preserve">${cellText(text)}</t></si>`).join("")}</sst>`;
}

/** The width of each of the cell's lines, as it is shown. */
function lineWidths({ value, format }: Filled): number[] {
  if (typeof value !== "number")
    return String(value ?? "")
      .split("\n")
      .map(widthOf);
  // With no format, Excel shows as many decimals as fit.
  return [widthOf(format ? formatNumber(String(value), format).shown : String(Number(value.toFixed(4))))];
}

function sheetXml({ rows }: FilledSheet, strings: Index, styles: Index): string {
  const sizes = rows.map((cells) => cells.map(lineWidths));
  const widths: number[] = [];
  for (const row of sizes) {
    for (const [at, lines] of row.entries())
      widths[at] = Math.min(COLUMN.most, Math.max(widths[at] ?? COLUMN.least, ...lines));
  }
  const isOfNumbers = widths.map(
    (_, at) => typeof rows.slice(1).find((cells) => cells[at]?.value != null)?.[at]?.value === "number",
  );

  const rowsXml = rows.map((cells, row) => {
    const isHeader = row === 0;
    let height = 1;
    // A row is ruled as far as the header goes, unless it is left blank.
    const length = cells.length > 0 ? Math.max(cells.length, rows[0]?.length ?? 0) : 0;
    const xml = Array.from({ length }, (_, at) => {
      const cell = cells[at] ?? { value: null };
      // Words wrap before the edge, so a long text is given a little more than it measures.
      const lines = (sizes[row]?.[at] ?? []).reduce(
        (sum, width) => sum + (width > COLUMN.most ? Math.ceil((1.1 * width) / COLUMN.most) : 1),
        0,
      );
      height = Math.max(height, lines);
      // Marked as text, `007` stays so when a person edits its cell.
      const isText =
        typeof cell.value === "string" && !cell.formula && /^[-+=@\d]/.test(cell.value) && cell.value.length < 256;
      const style: Style = {
        format: isText ? "@" : (cell.format ?? "General"),
        bold: cell.bold ?? false,
        isHeader,
        side: typeof cell.value === "number" || (isHeader && isOfNumbers[at]) ? "right" : "left",
        wraps: lines > 1,
      };
      return cellXml(cell, `${columnName(at)}${row + 1}`, numberIn(styles, JSON.stringify(style)), strings);
    });
    const points = Math.min(MAX_ROW_POINTS, height * LINE_POINTS + (isHeader ? 7 : 3));
    return `<row r="${row + 1}" ht="${points}" customHeight="1">${xml.join("")}</row>`;
  });

  const columns = widths.map(
    (width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width + COLUMN.padding}" customWidth="1"/>`,
  );
  const isWide = widths.reduce((sum, width) => sum + width + COLUMN.padding, 0) > UPRIGHT_PAGE_LETTERS;
  return `<worksheet ${MAIN}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>
    <sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
    ${columns.length > 0 ? `<cols>${columns.join("")}</cols>` : ""}<sheetData>${rowsXml.join("")}</sheetData>
    <pageMargins left="0.6" right="0.6" top="0.75" bottom="0.75" header="0.3" footer="0.3"/>
    <pageSetup paperSize="9" orientation="${isWide ? "landscape" : "portrait"}" fitToHeight="0"/></worksheet>`;
}

function cellXml({ value, formula, isArray, isError }: Filled, address: string, style: number, strings: Index): string {
  const start = `<c r="${address}" s="${style}"`;
  if (value === null) return `${start}/>`;
  const source = formula ? `<f${isArray ? ` t="array" ref="${address}"` : ""}>${cellText(formula)}</f>` : "";
  if (typeof value !== "string")
    return `${start}${typeof value === "boolean" ? ' t="b"' : ""}>${source}<v>${Number(value)}</v></c>`;
  if (!formula) return `${start} t="s"><v>${numberIn(strings, value)}</v></c>`;
  return `${start} t="${isError ? "e" : "str"}">${source}<v>${cellText(value)}</v></c>`;
}

function stylesXml(styles: Style[]): string {
  const own = [...new Set(styles.map(({ format }) => format))].filter((format) => format !== "General");
  const formats = own.map(
    (format, at) => `<numFmt numFmtId="${FIRST_OWN_FORMAT + at}" formatCode="${escaped(format)}"/>`,
  );
  const font = (bold: string, color: string): string =>
    `<font>${bold}<sz val="11"/><color rgb="FF${color}"/><name val="Calibri"/><family val="2"/></font>`;
  const cells = styles.map(({ format, bold, isHeader, side, wraps }, at) => {
    const id = format === "General" ? 0 : FIRST_OWN_FORMAT + own.indexOf(format);
    return `<xf numFmtId="${id}" fontId="${isHeader ? 2 : Number(bold)}" fillId="${isHeader ? 2 : 0}" borderId="${Number(at > 0)}" xfId="0"
      applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">
      <alignment horizontal="${side}" indent="${Number(side === "left")}" vertical="center" wrapText="${Number(wraps)}"/></xf>`;
  });
  const edges = ["left", "right", "top", "bottom"].map(
    (edge) => `<${edge} style="thin"><color rgb="FF${COLORS.line}"/></${edge}>`,
  );
  return `<styleSheet ${MAIN}>${formats.length > 0 ? `<numFmts count="${formats.length}">${formats.join("")}</numFmts>` : ""}
    <fonts count="3">${font("", COLORS.text)}${font("<b/>", COLORS.text)}${font("<b/>", "FFFFFF")}</fonts>
    <fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
    <fill><patternFill patternType="solid"><fgColor rgb="FF${COLORS.accent}"/></patternFill></fill></fills>
    <borders count="2"><border/><border>${edges.join("")}</border></borders>
    <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
    <cellXfs count="${cells.length}">${cells.join("")}</cellXfs>
    <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;
}
