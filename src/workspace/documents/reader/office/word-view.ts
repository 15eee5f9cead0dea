// A docx for a person to read in the window: one column that fits any width, with no pages.
import type { DocxElement, DocxNode } from "../../../../protocol/index.ts";
import type { Part } from "./archive.ts";
import { pictureNote } from "./drawing.ts";
import { equationText } from "./equation.ts";
import {
  CHANGES,
  citedNotes,
  inherited,
  isOn,
  lineage,
  marginsOf,
  noteNumber,
  openWord,
  pieceText,
  placeOf,
  type Scope,
} from "./word.ts";
import { child, descendants, setting, type Xml } from "./xml.ts";

type Picture = Extract<DocxNode, { picture: string }>;

/** `room` is how many characters may still be shown. The `pictures` are filled in at the end. */
type View = Scope & { shared: { room: number; isStart: boolean; pictures: [Picture, Part][] } };

const MAX_PICTURE_BYTES = 20 * 2 ** 20;
const EMU_PER_POINT = 12_700;
const TWIPS_PER_POINT = 20;
const IMAGE_TYPES: Record<string, string> = {
  png: "png",
  jpg: "jpeg",
  jpeg: "jpeg",
  gif: "gif",
  webp: "webp",
  bmp: "bmp",
  svg: "svg+xml",
};
const SIDES: Record<string, "center" | "right"> = { center: "center", right: "right", end: "right" };
const SWITCHES = { b: "strong", i: "em", strike: "s", dstrike: "s" } as const;
const DRAWN = ["blip", "imagedata", "txbxContent", "chart", "relIds", "textpath"];

export async function wordView(bytes: Buffer, room: number): Promise<{ blocks: DocxNode[]; isStart: boolean }> {
  const [document, scope] = await openWord(bytes);
  const shared: View["shared"] = { room, isStart: false, pictures: [] };
  const draw = (node: Xml, within: Scope): DocxNode[] => blocksOf(node, { ...within, shared });

  // Sections often repeat one header.
  const margins = new Map<string, DocxElement>();
  for (const { reference, part } of await marginsOf(document, scope)) {
    const margin: DocxElement = {
      tag: reference.name === "headerReference" ? "header" : "footer",
      children: draw(...part),
    };
    if (margin.children.length > 0) margins.set(JSON.stringify(margin), margin);
  }
  const marginsAt = (side: string): DocxElement[] => [...margins.values()].filter(({ tag }) => tag === side);
  const body = draw(document, scope);
  const notes: DocxNode[] = [];
  for await (const [label, entry] of citedNotes(scope)) notes.push({ tag: "p", label, children: draw(...entry) });
  if (notes.length > 0) body.push({ tag: "footer", children: notes });

  await fillPictures(shared.pictures);
  return { blocks: [...marginsAt("header"), ...body, ...marginsAt("footer")], isStart: shared.isStart };
}

/** One that a browser cannot draw, or that is past the limit, stays empty. */
async function fillPictures(pictures: [Picture, Part][]): Promise<void> {
  let room = MAX_PICTURE_BYTES;
  for (const [node, part] of pictures) {
    const type = IMAGE_TYPES[part.path.toLowerCase().split(".").at(-1) ?? ""];
    const bytes = type && room > 0 && (await part.bytes().catch(() => undefined));
    if (!bytes) continue;
    room -= bytes.length;
    if (room >= 0) node.picture = `data:image/${type};base64,${bytes.toString("base64")}`;
  }
}

/** Takes room for one more element, if any is left. */
function fits({ shared }: View): boolean {
  shared.isStart ||= shared.room-- <= 0;
  return !shared.isStart;
}

function blocksOf(node: Xml, view: View): DocxNode[] {
  return node.children.flatMap((each): DocxNode[] => {
    if (each.name === "p") return fits(view) ? paragraphOf(each, view) : [];
    if (each.name === "tbl") return fits(view) ? [tableOf(each, view)] : [];
    return each.name === "altChunk" ? [{ note: "[Embedded document left out]" }] : blocksOf(each, view);
  });
}

function tableOf(table: Xml, view: View): DocxElement {
  /** By column, the cell that one below may be merged with. */
  const above: DocxElement[] = [];
  const rows = descendants(table, "tr").flatMap((row): DocxElement[] => {
    if (!fits(view)) return [];
    let column = Number(setting(row, "trPr", "gridBefore")) || 0;
    const cells: DocxElement[] = column > 0 ? [{ tag: "td", colSpan: column, children: [] }] : [];
    const change = child(row, "trPr")?.children.find(({ name }) => CHANGES[name]);
    for (const cell of descendants(row, "tc")) {
      const colSpan = Number(setting(cell, "tcPr", "gridSpan")) || 1;
      const merge = child(cell, "tcPr", "vMerge");
      const joined = merge && merge.attrs.val !== "restart" && above[column];
      if (joined) joined.rowSpan = (joined.rowSpan ?? 1) + 1;
      else {
        const blocks = blocksOf(cell, view);
        const look = { fill: colorOf(child(cell, "tcPr", "shd")?.attrs.fill) };
        const own: DocxElement = { tag: "td", colSpan, look, children: change ? [changed(change, blocks)] : blocks };
        above[column] = own;
        cells.push(own);
      }
      column += colSpan;
    }
    return [{ tag: "tr", children: cells }];
  });
  return { tag: "table", children: rows };
}

function paragraphOf(paragraph: Xml, view: View): DocxElement[] {
  const { styles, label, rank } = placeOf(paragraph, view);
  const property = (name: string): Xml | undefined => inherited([paragraph, ...styles], "pPr", name);
  const children = runsOf(paragraph, styles, view);
  if (children.length === 0 && !label) return child(paragraph, "pPr", "pBdr") ? [{ tag: "hr", children }] : [];
  // A label begins with two spaces for each level of its list.
  const { left, start = left } = property("ind")?.attrs ?? {};
  const look = {
    align: SIDES[property("jc")?.attrs.val ?? ""],
    fill: colorOf(property("shd")?.attrs.fill),
    indent: label ? label.search(/\S/) * 8 : Number(start) / TWIPS_PER_POINT || undefined,
  };
  return [{ tag: rank ? `h${Math.min(rank, 6)}` : "p", label: label.trim().replace(/^-$/, "•"), look, children }];
}

function changed({ name, attrs }: Xml, children: DocxNode[]): DocxElement {
  return { tag: name === "ins" || name === "moveTo" ? "ins" : "del", title: attrs.author, children };
}

function runsOf(node: Xml, styles: Xml[], view: View): DocxNode[] {
  return node.children.flatMap((each): DocxNode[] => {
    if (each.name === "pPr") return [];
    if (each.name === "r") return runOf(each, styles, view);
    if (each.name === "oMath") return [{ tag: "code", children: [equationText(each).trim()] }];
    const children = runsOf(each, styles, view);
    if (CHANGES[each.name]) return [changed(each, children)];
    const address = each.name === "hyperlink" && view.linked.get(each.link);
    if (!address) return children;
    return [{ tag: "a", title: address, href: /^(https?|mailto):/i.test(address) ? address : undefined, children }];
  });
}

function runOf(run: Xml, paragraphStyles: Xml[], view: View): DocxNode[] {
  const holders = [run, ...lineage(setting(run, "rPr", "rStyle"), view), ...paragraphStyles];
  const property = (name: string): Xml | undefined => inherited(holders, "rPr", name);
  const value = (name: string): string => property(name)?.attrs.val ?? "none";
  if (isOn(property("vanish"))) {
    const hidden = pieceText(run, view).trim();
    return hidden ? [{ note: `[hidden: ${hidden}]` }] : [];
  }
  const pieces = run.children.flatMap((piece) => piecesOf(piece, view));
  if (pieces.length === 0 || run.children.some(({ name }) => name.endsWith("Reference"))) return pieces;

  const tags: DocxElement["tag"][] = Object.entries(SWITCHES).flatMap(([name, tag]) =>
    isOn(property(name)) ? tag : [],
  );
  if (value("u") !== "none") tags.push("u");
  if (value("highlight") !== "none") tags.push("mark");
  if (value("vertAlign").endsWith("script")) tags.push(value("vertAlign") === "superscript" ? "sup" : "sub");
  if (/mono|consolas|courier/i.test(property("rFonts")?.attrs.ascii ?? "")) tags.push("code");
  const children = tags.reduce((inner, tag): DocxNode[] => [{ tag, children: inner }], pieces);
  const look = { size: Number(value("sz")) / 2 || undefined, color: colorOf(value("color")) };
  return look.size || look.color ? [{ tag: "span", look, children }] : children;
}

function piecesOf(piece: Xml, view: View): DocxNode[] {
  const { name, attrs } = piece;
  if (name === "footnoteReference" || name === "endnoteReference")
    return [
      { tag: "sup", children: [noteNumber(name === "endnoteReference" ? "endnote" : "footnote", attrs.id, view)] },
    ];
  const isNote = name === "commentReference" || name === "object";
  const drawn = isNote ? [] : descendants(piece, ...DRAWN);
  if (drawn.length > 0) return drawn.map((each) => drawingOf(each, piece, view));
  const text = pieceText(piece, view);
  view.shared.room -= text.length;
  return text ? [isNote ? { note: text } : text] : [];
}

function drawingOf(node: Xml, frame: Xml, view: View): DocxNode {
  if (node.name === "txbxContent") return { tag: "aside", children: blocksOf(node, view) };
  if (node.name !== "blip" && node.name !== "imagedata") return { note: pieceText(node, view) };
  const [about = node] = descendants(frame, "docPr");
  const part = view.links.find(({ id }) => id === (node.attrs.embed ?? node.link))?.part;
  if (!part) return { note: pictureNote(about) };
  const width = Number(descendants(frame, "extent")[0]?.attrs.cx) / EMU_PER_POINT || undefined;
  const picture: Picture = { picture: "", alt: about.attrs.descr ?? about.attrs.title ?? "", width };
  view.shared.pictures.push([picture, part]);
  return picture;
}

/** Black text and white fills are left to the theme. */
function colorOf(value = ""): string | undefined {
  return /^(?!0{6}|f{6})[\da-f]{6}$/i.test(value) ? value : undefined;
}
