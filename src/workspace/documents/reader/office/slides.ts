import { by, lines, note } from "../marks.ts";
import { type Link, mainPart, partsOfType, readLinked } from "./archive.ts";
import { drawingText, linkedTexts, plainText } from "./drawing.ts";
import { child, children, descendants, isTrue, type Xml } from "./xml.ts";

/** Slides in the order in which they are shown, each with its notes and comments. */
export async function* slidesText(bytes: Buffer): AsyncGenerator<string> {
  const main = await mainPart(bytes, "ppt/presentation.xml");
  const links = await main.links();
  const people = [await readLinked(links, "commentAuthors"), await readLinked(links, "authors")];
  const authors = new Map(people.flatMap((list) => list?.children ?? []).map(({ attrs }) => [attrs.id, attrs.name]));

  for (const [index, { link }] of children(child(await main.read(), "sldIdLst"), "sldId").entries()) {
    const part = links.find(({ id }) => id === link)?.part;
    if (!part) throw new Error(`slide ${index + 1} is missing`);
    const [slide, own] = await Promise.all([part.read(), part.links()]);
    const linked = await linkedTexts(own);
    const shapes = child(slide, "cSld", "spTree")?.children ?? [];
    const titles = shapes.filter((shape) => /title$/i.test(placeholderOf(shape)?.attrs.type ?? ""));
    const notes = descendants(await readLinked(own, "notesSlide"), "sp").filter(
      (shape) => !/^(sldNum|sldImg|hdr|ftr|dt)$/.test(placeholderOf(shape)?.attrs.type ?? ""),
    );
    const text = lines([
      `[Slide ${index + 1}${isTrue(slide.attrs.show ?? "1") ? "" : ", hidden"}]`,
      ...titles.map((shape) => drawingText(shape, linked).replace(/^./, "# $&")),
      ...shapes.map((shape) => !titles.includes(shape) && drawingText(shape, linked)),
      note("From the layout", await layoutText(slide, own)),
      note("Speaker notes", lines(notes.map((shape) => drawingText(shape, new Map())))),
      ...descendants(await readLinked(own, "comments"), "cm")
        .flatMap((comment) => [comment, ...descendants(comment, "reply")])
        .map((comment) =>
          note(
            by("comment", authors.get(comment.attrs.authorId)),
            child(comment, "text")?.text ?? plainText(child(comment, "txBody")),
          ),
        ),
    ]);
    yield `${index > 0 ? "\n" : ""}${text}\n`;
  }
}

function placeholderOf(shape: Xml): Xml | undefined {
  return child(shape, "nvSpPr", "nvPr", "ph");
}

/** Words that show through from the slide's layout and its master, such as "Confidential". */
async function layoutText(page: Xml, links: Link[]): Promise<string> {
  const [part] = partsOfType(links, page.name === "sld" ? "slideLayout" : "slideMaster");
  if (!part || page.name === "sldMaster" || !isTrue(page.attrs.showMasterSp ?? "1")) return "";
  const layout = await part.read();
  const fixed = descendants(layout, "sp").filter((shape) => !placeholderOf(shape));
  const behind = layout.name === "sldLayout" && page.name === "sld" && (await layoutText(layout, await part.links()));
  return lines([...fixed.map((shape) => drawingText(shape, new Map())), behind]);
}
