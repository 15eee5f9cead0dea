import { type Language, languageOf } from "../../protocol/index.ts";
import { createStore } from "../store.ts";

/** The language in use. It follows the preferences, so change it there. */
export const language = createStore(languageOf("system", navigator.language));

type Sentence = string | ((...values: never[]) => string);
type Shape<S> = S extends string ? string : S;
type Table = Record<string, Record<Language, Sentence>>;
type Strings<T extends Table> = { readonly [Name in keyof T]: Shape<T[Name]["en"]> };

/**
 * A feature's sentences in both languages. Reading one gives it in the language of the moment, so read it while
 * rendering, not when a module loads. A translation that is missing, or takes other values, is a type error.
 */
export function defineStrings<T extends Table>(table: T & { [Name in keyof T]: { zh: Strings<T>[Name] } }): Strings<T> {
  const strings = {};
  for (const [name, sentence] of Object.entries<Table[string]>(table)) {
    Object.defineProperty(strings, name, { enumerable: true, get: () => sentence[language.get()] });
  }
  return strings as Strings<T>;
}
