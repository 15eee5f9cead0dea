/** What is not the document's own running text stands in brackets. Nothing, if there is no text. */
export function note(label: string, text: string | undefined): string {
  return text?.trim() ? `[${label}: ${oneLine(text)}]` : "";
}

export function by(label: string, author: string | undefined): string {
  return author ? `${label} by ${author}` : label;
}

export function oneLine(text: string): string {
  return text.trim().replace(/\s*\n\s*/g, " ");
}

export function tableRow(cells: string[]): string {
  return `| ${cells.map((cell) => oneLine(cell).replaceAll("|", "\\|")).join(" | ")} |`;
}

export function lines(texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}

/** A piece of text, and what opens and closes each of its styles. */
export type Run = { text: string; marks: Mark[] };
export type Mark = readonly [open: string, close: string];

export const MARKS = {
  bold: ["**", "**"],
  italic: ["_", "_"],
  struck: ["~~", "~~"],
  superscript: ["<sup>", "</sup>"],
  subscript: ["<sub>", "</sub>"],
  highlighted: ["<mark>", "</mark>"],
  hidden: ["[hidden: ", "]"],
} as const;

export function marksOf(styles: { [name in keyof typeof MARKS]?: boolean }): Mark[] {
  return Object.entries(MARKS).flatMap(([name, mark]) => (styles[name as keyof typeof MARKS] ? [mark] : []));
}

/** Editors split runs in the middle of words, so neighbours of one style are marked once. */
export function joinRuns(runs: Run[]): string {
  const joined: Run[] = [];
  for (const run of runs.filter(({ text }) => text)) {
    const last = joined.at(-1);
    if (last?.marks.join() === run.marks.join()) last.text += run.text;
    else joined.push({ ...run });
  }
  return joined.map(marked).join("");
}

function marked({ text, marks }: Run): string {
  const core = text.trim();
  if (!core || marks.length === 0) return text;
  return text.replace(core, () => marks.reduce((inner, [open, close]) => open + inner + close, core));
}
