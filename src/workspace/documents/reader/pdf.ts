import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** PDF.js needs a `DOMMatrix` to load, and Node has none. It is used only to draw, so for text it need do nothing. */
class UnusedMatrix {
  scaleSelf = (): this => this;
  translateSelf = (): this => this;
}

/** The text of each page. */
export async function pdfPages(bytes: Buffer): Promise<string[]> {
  Object.assign(globalThis, { DOMMatrix: UnusedMatrix });
  const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  const library = dirname(createRequire(import.meta.filename).resolve("pdfjs-dist/package.json"));
  const pdf = await getDocument({
    data: new Uint8Array(bytes),
    standardFontDataUrl: `${join(library, "standard_fonts")}/`,
    // Chinese in a font that is not embedded cannot be read without these character maps.
    cMapUrl: `${join(library, "cmaps")}/`,
  }).promise;

  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    pages.push(items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join(""));
  }
  return pages;
}
