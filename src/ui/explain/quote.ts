import { type Passage, passageAround } from "../../protocol/index.ts";

/** Text to explain. It has a `passage` if it was selected in a message. */
export type Quote = { text: string; passage?: Passage };

/** The selection, with the text around it as the person sees it. */
export function selectedQuote(): Quote | undefined {
  const selection = getSelection();
  const text = selection?.toString().trim();
  if (!selection || !text) return undefined;
  const range = selection.getRangeAt(0);
  const rows = [...document.querySelectorAll<HTMLElement>("[data-message]")].filter((row) => range.intersectsNode(row));
  const id = rows[0]?.dataset.message;
  if (!rows[0] || !id) return { text };
  const before = new Range();
  before.setStart(rows[0], 0);
  before.setEnd(range.startContainer, range.startOffset);
  // biome-ignore lint/performance/useDomNodeTextContent: only `innerText` keeps cells and blocks apart.
  const shown = rows.map((row) => row.innerText).join("\n\n");
  return { text, passage: passageAround({ id, text: shown, at: before.toString().length }) };
}
