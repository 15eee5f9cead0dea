// Models write a plain character where a file has a typographic one, and some cannot write it otherwise.

const CJK = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const INVISIBLE = String.raw`\u00ad\u200b\u200e\u200f\u2060\ufeff`;

/** Each pattern, and the plain text for what it matches. */
const PLAIN_FORMS: [string, (text: string) => string][] = [
  // Some models always put a space between Chinese and a digit or a Latin letter.
  [String.raw`(?<=${CJK})\p{Zs}(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])\p{Zs}(?=${CJK})|[${INVISIBLE}]`, () => ""],
  [String.raw`(?! )\p{Zs}`, () => " "],
  ["[‘’‚‛′ʼ]", () => "'"],
  ["[“”„‟″]", () => '"'],
  [String.raw`[\u2010-\u2015\u2212]`, () => "-"],
  // Full-width forms, an ellipsis, and accents or Hangul that are stored in pieces.
  [String.raw`[\uff01-\uff5e…]`, (text) => text.normalize("NFKC")],
  [String.raw`[\u1100-\u11ff]+|\p{L}\p{M}+`, (text) => text.normalize("NFC")],
];

const LOOKALIKE = new RegExp(PLAIN_FORMS.map(([pattern]) => `(${pattern})`).join("|"), "gu");
const UNSEEN = new RegExp(String.raw`(?! )\p{Zs}|[${INVISIBLE}\u0300-\u036f]`, "gu");

/** The text with its look-alikes made plain. */
export function plainOf(text: string): string {
  return text.replace(LOOKALIKE, (...match) => plainForm(match));
}

/** `match` holds the text, and then one group for each form. */
function plainForm([text = "", ...groups]: readonly string[]): string {
  return PLAIN_FORMS[groups.findIndex(Boolean)]?.[1](text) ?? text;
}

/** A text with its look-alikes made plain. Character `i` of `plain` stands for the text from `starts[i]` to `ends[i]`. */
type Folded = { plain: string; starts: number[]; ends: number[] };

export function fold(text: string): Folded {
  const folded: Folded = { plain: "", starts: [], ends: [] };
  let done = 0;
  function copyUpTo(end: number): void {
    folded.plain += text.slice(done, end);
    while (done < end) {
      folded.starts.push(done);
      folded.ends.push(++done);
    }
  }
  for (const match of text.matchAll(LOOKALIKE)) {
    copyUpTo(match.index);
    const plain = plainForm(match);
    folded.plain += plain;
    done += match[0].length;
    for (let left = plain.length; left > 0; left--) {
      folded.starts.push(match.index);
      folded.ends.push(done);
    }
  }
  copyUpTo(text.length);
  return folded;
}

/** In quotes, with an escape such as `\u00a0` for each character that could not be told by looking. */
export function spelledOut(text: string): string {
  return JSON.stringify(text).replace(UNSEEN, (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
