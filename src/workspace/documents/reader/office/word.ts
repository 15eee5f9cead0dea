import { by, joinRuns, lines, type Mark, marksOf, note, oneLine, type Run, tableRow } from "../marks.ts";
import { type Link, mainPart, type Part, partsOfType, readLinked } from "./archive.ts";
import { drawingText, type Linked, linkedTexts, MERGED_WITH_ABOVE, pictureNote } from "./drawing.ts";
import { equationText } from "./equation.ts";
import { numeral } from "./numerals.ts";
import { listCounter, type NextLabel } from "./word-lists.ts";
import { child, children, descendants, isTrue, setting, type Xml } from "./xml.ts";

export type Scope = {
  links: Link[];
  styles: Map<string | undefined, Xml>;
  nextLabel: NextLabel;
  linked: Linked;
  comments: Map<string | undefined, string>;
  /** The ids of the notes that have been referred to, in order, which gives their numbers. */
  cited: Record<NoteKind, (string | undefined)[]>;
};

type NoteKind = "footnote" | "endnote";

export const CHANGES: Record<string, string> = {
  ins: "inserted",
  del: "deleted",
  moveFrom: "moved away",
  moveTo: "moved here",
};
const CHARACTERS: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
/** The Symbol font from its space to its z, and the commonest of its and Wingdings' other signs. */
const SYMBOL_FONT = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ";
const SIGNS: Record<string, Record<number, string>> = {
  Symbol: {
    163: "≤",
    165: "∞",
    174: "→",
    176: "°",
    177: "±",
    179: "≥",
    180: "×",
    183: "•",
    184: "÷",
    185: "≠",
    187: "≈",
  },
  Wingdings: { 111: "☐", 168: "☐", 224: "→", 251: "✗", 252: "✓", 253: "☒", 254: "☑" },
  "Wingdings 2": { 79: "✗", 80: "✓", 82: "☑", 83: "☒", 84: "☒", 163: "☐" },
};

export async function openWord(bytes: Buffer): Promise<[document: Xml, scope: Scope]> {
  const main = await mainPart(bytes, "word/document.xml");
  const [document, links] = await Promise.all([main.read(), main.links()]);
  const styles = children(await readLinked(links, "styles"), "style");
  const scope: Scope = {
    styles: new Map(styles.map((style) => [style.attrs.styleId, style])),
    nextLabel: listCounter(await readLinked(links, "numbering")),
    links,
    linked: await linkedTexts(links),
    comments: new Map(),
    cited: { footnote: [], endnote: [] },
  };
  for (const [comment, within] of await entriesOf("comment", scope)) {
    const text = blocksOf(comment, within).join("\n");
    scope.comments.set(comment.attrs.id, note(by("comment", comment.attrs.author), text));
  }
  return [document, scope];
}

/** Markdown. Headers and footers come first, where a reader of only the first page meets them. */
export async function* wordText(bytes: Buffer): AsyncGenerator<string> {
  const [document, scope] = await openWord(bytes);
  const margins = (await marginsOf(document, scope)).map(({ reference: { name, attrs }, part }) => {
    const pages = { first: " of the first page", even: " of even pages" }[attrs.type ?? ""] ?? "";
    return note((name === "headerReference" ? "Header" : "Footer") + pages, blocksOf(...part).join("\n"));
  });
  const blocks = [...new Set(margins.filter(Boolean)), ...blocksOf(document, scope)];
  for await (const [number, entry] of citedNotes(scope))
    blocks.push(`[^${number}]: ${oneLine(blocksOf(...entry).join("\n"))}`);
  yield blocks.join("\n\n");
}

/** The footnotes and endnotes that the text read so far refers to, with their numbers. */
export async function* citedNotes(scope: Scope): AsyncGenerator<[string, [Xml, Scope]]> {
  for (const kind of ["footnote", "endnote"] as const) {
    const notes = new Map((await entriesOf(kind, scope)).map((entry) => [entry[0].attrs.id, entry]));
    for (const id of scope.cited[kind]) {
      const entry = notes.get(id);
      if (entry) yield [noteNumber(kind, id, scope), entry];
    }
  }
}

/** Each part has links of its own. */
async function openPart(part: Part, scope: Scope): Promise<[Xml, Scope]> {
  const links = await part.links();
  return [await part.read(), { ...scope, links, linked: await linkedTexts(links) }];
}

/** The comments or notes, each with the scope of the part that holds it. */
async function entriesOf(name: string, scope: Scope): Promise<[Xml, Scope][]> {
  const [part] = partsOfType(scope.links, `${name}s`);
  if (!part) return [];
  const [root, within] = await openPart(part, scope);
  return children(root, name).map((entry) => [entry, within]);
}

/** Headers and footers. */
export async function marginsOf(document: Xml, scope: Scope): Promise<{ reference: Xml; part: [Xml, Scope] }[]> {
  const margins = [];
  for (const reference of descendants(document, "headerReference", "footerReference")) {
    const part = scope.links.find(({ id }) => id === reference.link)?.part;
    if (part) margins.push({ reference, part: await openPart(part, scope) });
  }
  return margins;
}

function blocksOf(node: Xml, scope: Scope): string[] {
  const blocks = node.children.flatMap((each) => {
    if (each.name === "p") return paragraphText(each, scope);
    if (each.name === "tbl") return lines(descendants(each, "tr").map((row) => rowText(row, scope)));
    if (each.name === "altChunk") return "[Embedded document left out]";
    return blocksOf(each, scope);
  });
  return blocks.filter((block) => block.trim());
}

function rowText(row: Xml, scope: Scope): string {
  const blanks = (count: number): string[] => Array(Math.min(Math.max(count, 0), 64)).fill("");
  const cells = descendants(row, "tc").flatMap((cell) => {
    const merge = child(cell, "tcPr", "vMerge");
    const text = merge && merge.attrs.val !== "restart" ? MERGED_WITH_ABOVE : blocksOf(cell, scope).join("<br>");
    return [text, ...blanks(Number(setting(cell, "tcPr", "gridSpan") ?? 1) - 1)];
  });
  const text = tableRow([...blanks(Number(setting(row, "trPr", "gridBefore") ?? 0)), ...cells]);
  const change = child(row, "trPr")?.children.find(({ name }) => CHANGES[name]);
  return change ? `${text} [${by(`row ${CHANGES[change.name]}`, change.attrs.author)}]` : text;
}

/** A style and those that it is based on, nearest first. */
export function lineage(id: string | undefined, { styles }: Scope): Xml[] {
  const chain: Xml[] = [];
  for (let style = styles.get(id); style && !chain.includes(style); style = styles.get(setting(style, "basedOn"))) {
    chain.push(style);
  }
  return chain;
}

export function inherited(holders: Xml[], ...path: string[]): Xml | undefined {
  return holders.map((holder) => child(holder, ...path)).find(Boolean);
}

/** A paragraph's styles, its label if it is in a list, and its rank if it is a heading. It counts the list on. */
export function placeOf(paragraph: Xml, scope: Scope): { styles: Xml[]; label: string; rank?: number } {
  const style = setting(paragraph, "pPr", "pStyle");
  const styles = lineage(style, scope);
  const property = (...path: string[]): string | undefined =>
    inherited([paragraph, ...styles], "pPr", ...path)?.attrs.val;
  const list = property("numPr", "numId");
  const label = list ? scope.nextLabel(list, property("numPr", "ilvl"), style) : "";
  const name = setting(styles[0], "name") ?? style ?? "";
  const named = /^title$/i.test(name) ? 1 : /^heading ?(\d)$/i.exec(name)?.[1];
  const rank = Number(named ?? Number(property("outlineLvl")) + 1);
  return { styles, label, rank: rank >= 1 && rank <= 9 ? rank : undefined };
}

function paragraphText(paragraph: Xml, scope: Scope): string {
  const { styles, label, rank } = placeOf(paragraph, scope);
  const text = joinRuns(runsOf(paragraph, styles, scope));
  return text && rank ? `${"#".repeat(rank)} ${label.trimStart()}${text}` : label + text;
}

function runsOf(node: Xml, styles: Xml[], scope: Scope): Run[] {
  return node.children.flatMap((each): Run[] => {
    const inside = (mark?: Mark): Run[] =>
      runsOf(each, styles, scope).map(({ text, marks }) => ({ text, marks: mark ? [...marks, mark] : marks }));
    const change = CHANGES[each.name];
    if (change) return inside([`[${by(change, each.attrs.author)}: `, "]"]);
    const address = each.name === "hyperlink" && scope.linked.get(each.link);
    if (address) return inside(["[", `](${address})`]);
    if (each.name === "sdt" && child(each, "sdtPr", "showingPlcHdr")) return inside(["[not filled in: ", "]"]);
    if (each.name === "oMath") return [{ text: equationText(each).trim(), marks: [] }];
    if (each.name !== "r") return each.name === "pPr" ? [] : inside();
    const marks = marksOfRun(each, styles, scope);
    return each.children.map((piece) => ({
      text: pieceText(piece, scope),
      marks: piece.name.endsWith("Reference") ? [] : marks,
    }));
  });
}

function marksOfRun(run: Xml, paragraphStyles: Xml[], scope: Scope): Mark[] {
  const own = [run, ...lineage(setting(run, "rPr", "rStyle"), scope)];
  const all = [...own, ...paragraphStyles];
  const has = (holders: Xml[], name: string): boolean => isOn(inherited(holders, "rPr", name));
  const position = inherited(all, "rPr", "vertAlign")?.attrs.val;
  return marksOf({
    bold: has(own, "b"),
    italic: has(own, "i"),
    struck: has(all, "strike") || has(all, "dstrike"),
    superscript: position === "superscript",
    subscript: position === "subscript",
    highlighted: (setting(run, "rPr", "highlight") ?? "none") !== "none",
    hidden: has(all, "vanish"),
  });
}

export function isOn(node: Xml | undefined): boolean {
  return node !== undefined && isTrue(node.attrs.val ?? "1");
}

/** Whatever a run can hold. Of a field, only the result is shown. */
export function pieceText(piece: Xml, scope: Scope): string {
  const { name, attrs } = piece;
  const inside = (node = piece): string => node.children.map((each) => pieceText(each, scope)).join("");
  switch (name) {
    case "t":
    case "delText":
      return piece.text;
    case "sym":
      return symbolText(attrs.font ?? "", Number.parseInt(attrs.char ?? "", 16) & 0xff);
    case "footnoteReference":
      return `[^${noteNumber("footnote", attrs.id, scope)}]`;
    case "endnoteReference":
      return `[^${noteNumber("endnote", attrs.id, scope)}]`;
    case "commentReference":
      return scope.comments.get(attrs.id) ?? "";
    case "checkBox":
      return isOn(child(piece, "checked") ?? child(piece, "default")) ? "☒" : "☐";
    case "ddList":
      return children(piece, "listEntry")[Number(setting(piece, "result") ?? 0)]?.attrs.val ?? "";
    case "ruby":
      return `${inside(child(piece, "rubyBase") ?? piece)}(${inside(child(piece, "rt") ?? piece)})`;
    case "txbxContent":
      return note("Text box", blocksOf(piece, scope).join("\n"));
    case "textpath":
      return note("Watermark or WordArt", attrs.string);
    case "inline":
    case "anchor":
      return child(piece, "graphic", "graphicData", "pic") ? pictureNote(child(piece, "docPr")) : inside();
    case "imagedata":
      return pictureNote(piece);
    case "object":
      return note("Embedded object left out", child(piece, "OLEObject")?.attrs.ProgID ?? "unknown");
    case "pic":
    case "chart":
    case "relIds":
      return drawingText(piece, scope.linked);
    default:
      return CHARACTERS[name] ?? inside();
  }
}

function symbolText(font: string, code: number): string {
  return SIGNS[font]?.[code] ?? ((font === "Symbol" && SYMBOL_FONT[code - 32]) || `[${font} symbol]`);
}

export function noteNumber(kind: NoteKind, id: string | undefined, { cited }: Scope): string {
  const number = cited[kind].indexOf(id) + 1 || cited[kind].push(id);
  return numeral(number, kind === "endnote" ? "lowerRoman" : "decimal");
}
