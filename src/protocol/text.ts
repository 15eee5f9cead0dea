import type { Language } from "./language.ts";
import { type Catalogue, catalogue } from "./texts/catalogue.ts";
import type { Blanks } from "./texts/define.ts";

export type TextKey = keyof Catalogue;

/**
 * Words for a person, not yet in any language: an entry of the catalogue with its parameters, or several sentences in a
 * row. A string is outside text, such as a path or a service's own message, and reads the same in every language.
 */
export type Text = string | { key: TextKey; params?: Record<string, Text | number> } | Text[];

/** A text as it is stored and sent: in English for models, terminals and scripts, and by its key for the window. */
export type Worded = { message: string; i18n?: Text };

type BlanksOf<Key extends TextKey> = Blanks<Catalogue[Key]["en"]>;
type Params<Key extends TextKey> = Record<BlanksOf<Key>, Text | number>;

export function t<Key extends TextKey>(
  key: Key,
  ...[params]: [BlanksOf<Key>] extends [never] ? [] : [Params<Key>]
): Text {
  return params ? { key, params } : { key };
}

export function english(text: Text): string {
  return render(text, "en");
}

export function inLanguage(text: Text, language: Language): string {
  return translate(worded(text), language);
}

export function worded(text: Text): Worded {
  return typeof text === "string" ? { message: text } : { message: english(text), i18n: text };
}

/** The reverse of `worded`. */
export function wordingOf({ message, i18n }: Worded): Text {
  return i18n ?? message;
}

/** What was stored without a key, or with one that this version cannot read, stays in the English stored beside it. */
export function translate({ message, i18n }: Worded, language: Language): string {
  try {
    return i18n && language !== "en" ? render(i18n, language) : message;
  } catch {
    return message;
  }
}

/** Applies `change` to each piece of outside text, at any depth: to mask it, or to clip it. */
export function mapStrings(text: Text, change: (outside: string) => string): Text {
  if (typeof text === "string") return change(text);
  if (Array.isArray(text)) return text.map((part) => mapStrings(part, change));
  if (!text.params) return text;
  const params = Object.entries(text.params).map(([name, value]) => [
    name,
    typeof value === "number" ? value : mapStrings(value, change),
  ]);
  return { key: text.key, params: Object.fromEntries(params) };
}

/** Its parameters, if `text` is the entry `key`. */
export function paramsOf<Key extends TextKey>(text: Text | undefined, key: Key): Params<Key> | undefined {
  return typeof text === "object" && "key" in text && text.key === key ? (text.params as Params<Key>) : undefined;
}

function render(text: Text | number | undefined, language: Language): string {
  if (text === undefined) throw new Error("A text lacks a parameter.");
  if (typeof text !== "object") return String(text);
  if (!Array.isArray(text)) {
    return catalogue()[text.key][language].replace(/\{(\w+)\}/g, (_, name) => render(text.params?.[name], language));
  }
  const sentences = text.map((part) => render(part, language)).filter(Boolean);
  const gapAfter = (sentence: string): string => (language === "zh" && /[。？：）]$/.test(sentence) ? "" : " ");
  return sentences.reduce((all, next) => (all ? all + gapAfter(all) + next : next), "");
}
