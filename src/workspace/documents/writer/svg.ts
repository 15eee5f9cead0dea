import { Transformer } from "@napi-rs/image";
import { Parser } from "htmlparser2";
import { Failure } from "../../../protocol/index.ts";
import { installedFamilyFor } from "./fonts.ts";

const EMBEDDED = /^(#|data:image\/(png|jpeg|gif|webp)[;,])/;

/** As a PNG. `width` is the SVG's own, in pixels, if it gives one. */
export async function drawSvg(svg: string): Promise<{ png: Buffer; width?: number }> {
  let root: Record<string, string> | undefined;
  let text = "";
  let openTexts = 0;
  // The renderer would read any file that it is pointed to, unseen by the policy. An entity could hide the pointer.
  let reachesOut = svg.includes("<!ENTITY");
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        root ??= attributes;
        if (tag === "text") openTexts++;
      },
      onclosetag(tag) {
        if (tag === "text") openTexts--;
      },
      onattribute(name, value) {
        reachesOut ||= name.endsWith("href") && !EMBEDDED.test(value);
      },
      ontext(piece) {
        if (openTexts > 0) text += piece.replace(/\s/g, "");
      },
    },
    { xmlMode: true },
  );
  parser.end(svg);
  if (reachesOut)
    throw new Failure("bad_input", "refers to another file or address. An SVG must hold all that it shows.");

  const png = await Transformer.fromSvg(text ? inOneFont(svg, text) : svg, "white").png();
  return {
    png,
    width: Number(root?.width?.replace(/px$/, "")) || Number(root?.viewBox?.trim().split(/[\s,]+/)[2]) || undefined,
  };
}

/** The renderer silently leaves out text in a font that this computer lacks, and cannot use the fonts that we ship. */
function inOneFont(svg: string, text: string): string {
  const family = installedFamilyFor(text);
  if (!family)
    throw new Failure(
      "bad_input",
      "has text that no one font of this computer can draw. Leave out emoji and rare signs, or use a table.",
    );
  return svg
    .replace(/font-family(?=\s*:)/g, "unused")
    .replace(/<\/svg>\s*$/, `<style>* { font-family: "${family}" }</style>$&`);
}
