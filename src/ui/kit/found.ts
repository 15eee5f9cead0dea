import { type RefObject, useEffect } from "react";
import { occurrencesOf } from "../../protocol/index.ts";

const found = new Highlight();
CSS.highlights.set("found", found);

/** In Markdown a match can run across emphasis, links and code, within one of these. */
const MARKDOWN_BLOCK = ".markdown :is(p, li, td, th, pre, h1, h2, h3, h4, h5, h6)";

/** Text nodes that read as one piece of text. */
type Run = { block: Element | null; text: string; nodes: { node: Node; start: number }[] };

function runsIn(root: Node): Run[] {
  const runs: Run[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const block = node.parentElement?.closest(MARKDOWN_BLOCK) ?? node.parentElement;
    const last = runs.at(-1);
    const run = last?.block === block ? last : { block, text: "", nodes: [] };
    if (run !== last) runs.push(run);
    run.nodes.push({ node, start: run.text.length });
    run.text += node.textContent;
  }
  return runs;
}

/** Where `query` shows in the text under `root`, whatever its letter case. */
function rangesOf(root: Node, query: string): Range[] {
  const pattern = occurrencesOf(query);
  return runsIn(root).flatMap(({ block, text, nodes }) => {
    const shown = block?.matches(".markdown :not(pre)") ? text.replaceAll("\n", " ") : text;
    return [...shown.matchAll(pattern)].map(({ index: from, 0: match }) => {
      const to = from + match.length;
      const first = nodes.findLast(({ start }) => start <= from);
      const last = nodes.findLast(({ start }) => start < to);
      const range = new Range();
      if (first) range.setStart(first.node, from - first.start);
      if (last) range.setEnd(last.node, to - last.start);
      return range;
    });
  });
}

/** A row can be taller than the view. Gives where to scroll to see this occurrence in the found rows, unless it shows. */
export function offsetOfFound(scroller: HTMLElement, query: string, nth: number): number | undefined {
  const ranges = [...scroller.querySelectorAll("[data-found]")].flatMap((row) => rangesOf(row, query));
  const found = (ranges[nth] ?? ranges.at(-1))?.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  if (!found || (found.top > frame.top + 48 && found.bottom < frame.bottom)) return undefined;
  return scroller.scrollTop + found.top - frame.top - frame.height / 2;
}

/** Marks `query` in whatever is rendered under `root`, as rows come and go. */
export function useFoundMarks(root: RefObject<HTMLElement | null>, query: string): void {
  useEffect(() => {
    const element = root.current;
    if (!element || !query) return;
    let ranges: Range[] = [];
    function show(next: Range[]): void {
      for (const range of ranges) found.delete(range);
      for (const range of next) found.add(range);
      ranges = next;
    }
    const observer = new MutationObserver(() => show(rangesOf(element, query)));
    observer.observe(element, { subtree: true, childList: true, characterData: true });
    show(rangesOf(element, query));
    return () => {
      observer.disconnect();
      show([]);
    };
  }, [root, query]);
}
