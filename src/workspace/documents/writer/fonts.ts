// A PDF embeds the glyphs that it uses. They come from the fonts that we ship, and failing those from this computer's.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { create, type Font } from "fontkit";
import { Failure } from "../../../protocol/index.ts";
import type { Span } from "./blocks.ts";

/** `member` names one font of a collection. */
export type Face = { path: string; member?: string | null; font: Font };

type Style = Pick<Span, "bold" | "italic" | "code">;

const SHIPPED = join(import.meta.dirname, "fonts");
const ROBOTO = join(dirname(createRequire(import.meta.filename).resolve("pdfmake/package.json")), "fonts/Roboto");
const SYSTEM_FOLDERS = [
  join(process.env.SystemRoot ?? "C:\\Windows", "Fonts"),
  "/System/Library/Fonts",
  "/Library/Fonts",
  "/usr/share/fonts",
  join(homedir(), ".local/share/fonts"),
];

/** Chinese sets these as wide as its own characters. */
const SHARED_PUNCTUATION = /[“”‘’…—·]/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** The layout goes from left to right only, and would turn such words around. */
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

const opened = new Map<string, Face[]>();
const chosen = new Map<string, Face | undefined>();
let installed: string[] | undefined;

/** The text in runs of one font each. A run has no `face` if no font can draw it. */
export function runsByFont(given: string, style: Style): { text: string; face?: Face }[] {
  const text = given.normalize("NFC").replace(INVISIBLE, "").replaceAll("\t", " ");
  const isChinese = /\p{sc=Han}/u.test(text);
  const runs: { text: string; face?: Face }[] = [];
  for (const character of text) {
    const face = faceFor(character === "\n" ? " " : character, style, isChinese && SHARED_PUNCTUATION.test(character));
    const last = runs.at(-1);
    if (last && last.face === face) last.text += character;
    else runs.push({ text: character, face });
  }
  return runs;
}

export function missingGlyphs(characters: Iterable<string>): Failure {
  const named = [...characters].slice(0, 20).map((character) => {
    return `${character} (U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")})`;
  });
  const advice = "Colour emoji and right-to-left scripts never can be. Use other characters, or write a docx.";
  return new Failure("bad_input", `${named.join(", ")} cannot be drawn with the fonts here. ${advice}`);
}

function faceFor(character: string, style: Style, isWide: boolean): Face | undefined {
  const key = `${character}${style.bold ? "b" : ""}${style.italic ? "i" : ""}${style.code ? "c" : ""}${isWide ? "w" : ""}`;
  if (!chosen.has(key))
    chosen.set(key, RIGHT_TO_LEFT.test(character) ? undefined : firstWith(character, fontFiles(style, isWide)));
  return chosen.get(key);
}

function firstWith(text: string, paths: Iterable<string>): Face | undefined {
  const points = [...new Set(text)].map((character) => character.codePointAt(0) ?? 0);
  for (const path of paths) {
    const faces = facesIn(path).filter(({ font }) => points.every((point) => font.hasGlyphForCodePoint(point)));
    // A collection has a font for each region's way of writing a character.
    if (faces.length > 0) return faces.find(({ member }) => /sc-|GB/i.test(member ?? "")) ?? faces[0];
  }
  return undefined;
}

/** Best first. The Chinese font comes in slices, numbered from the rarest characters to the commonest. */
function* fontFiles({ bold, italic, code }: Style, isWide: boolean): Generator<string> {
  if (code) yield join(SHIPPED, "roboto-mono-latin-400-normal.woff");
  if (!isWide) yield join(ROBOTO, `Roboto-${`${bold ? "Medium" : ""}${italic ? "Italic" : ""}` || "Regular"}.ttf`);
  const slices = readdirSync(SHIPPED).filter(
    (name) => name.startsWith("noto") && name.includes(bold ? "-700-" : "-400-"),
  );
  const numberOf = (name: string): number => Number(/\d+/.exec(name.replace("latin", "999")));
  yield* slices.sort((a, b) => numberOf(b) - numberOf(a)).map((name) => join(SHIPPED, name));
  yield* installedFiles(bold);
}

/** The name of a font of this computer that has every character of the text. */
export function installedFamilyFor(text: string): string | undefined {
  return firstWith(text, installedFiles(false))?.font.familyName ?? undefined;
}

function installedFiles(bold: boolean | undefined): string[] {
  installed ??= SYSTEM_FOLDERS.filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
    .filter((path) => /\.(ttf|otf|ttc)$/i.test(path) && !/LastResort/.test(path))
    .sort();
  const unlikeness = (path: string): number =>
    Number(!/sans|arial\.|msyh/i.test(basename(path))) * 2 +
    Number(/serif|italic|oblique|math|mono/i.test(basename(path))) * 2 +
    Number(/bold|bd\./i.test(path) !== Boolean(bold));
  return installed.toSorted((a, b) => unlikeness(a) - unlikeness(b));
}

/** Only fonts of plain outlines, whose licence lets a part of them be embedded. A file that cannot be read has none. */
function facesIn(path: string): Face[] {
  let faces = opened.get(path);
  if (faces) return faces;
  try {
    const file = create(readFileSync(path));
    faces =
      "fonts" in file
        ? file.fonts.map((font) => ({ path, member: font.postscriptName, font }))
        : [{ path, font: file }];
    faces = faces.filter(({ font }) => {
      const { noEmbedding, noSubsetting, bitmapOnly } = font["OS/2"]?.fsType ?? {};
      const has = (table: string): boolean => table in font;
      const isPlain = ["glyf", "CFF "].some(has) && !["COLR", "sbix", "CBDT"].some(has);
      return isPlain && !noEmbedding && !noSubsetting && !bitmapOnly && font.characterSet.length > 0;
    });
  } catch {
    faces = [];
  }
  opened.set(path, faces);
  return faces;
}
