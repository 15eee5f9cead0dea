import type { Message } from "../../protocol/index.ts";

const MAX_CHARACTERS = 200;
const MAX_WORDS = 120;

export const MAX_SOURCES = 3;
export const LIMIT = `${MAX_CHARACTERS} Chinese characters or ${MAX_WORDS} English words`;

const WIDE = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3001-\u303f\uff00-\uffef`;
/** A character of a script that has no spaces, or a word. An endless word counts as several. */
const UNIT = new RegExp(`([${WIDE}])|[^\\s${WIDE}]{1,20}`, "gu");
const SOURCE_LINE = /^[-*\s]*(?:sources?|来源)[*\s]*[:：](.*)$/gim;

/** The answer without its lines of sources. */
export function proseOf(message: Message): string {
  return message.content.replace(SOURCE_LINE, "").trim();
}

export function namedSources({ content }: Message): string[] {
  const names = [...content.matchAll(SOURCE_LINE)].flatMap(([, list = ""]) => list.split(/[,，、]/));
  return names.map((name) => name.replace(/[`*]/g, "").trim());
}

export function withinLimit(text: string): string {
  const whole = MAX_CHARACTERS * MAX_WORDS;
  let spent = 0;
  let lastStart = 0;
  for (const unit of text.matchAll(UNIT)) {
    spent += whole / (unit[1] ? MAX_CHARACTERS : MAX_WORDS);
    // The ellipsis takes the place of the last unit that fits.
    if (spent > whole) return `${text.slice(0, lastStart).trimEnd()}…`;
    lastStart = unit.index;
  }
  return text;
}
