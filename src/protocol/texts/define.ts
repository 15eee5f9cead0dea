/** The names of the `{blanks}` in a template. */
export type Blanks<Template> = Template extends `${string}{${infer Name}}${infer Rest}` ? Name | Blanks<Rest> : never;

type Translations = { en: string; zh: string };

/** The Chinese may leave out a blank, as it does with advice for the terminal, but cannot ask for another. */
type Checked<E extends Translations> = Blanks<E["zh"]> extends Blanks<E["en"]> ? Translations : never;

/** A part of the catalogue. A missing translation, or one with a blank that the English lacks, is a type error. */
export function defineTexts<const T extends Record<string, Translations>>(
  texts: () => T & { [K in keyof T]: Checked<T[K]> },
): () => T {
  return texts;
}
