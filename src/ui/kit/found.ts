import { type RefObject, useEffect } from "react";
import { occurrencesOf } from "../../protocol/index.ts";

const found = new Highlight();
CSS.highlights.set("found", found);

/** Where `query` shows in the text under `root`, whatever its letter case. */
export function rangesOf(root: Node, query: string): Range[] {
  const pattern = occurrencesOf(query);
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const match of node.textContent?.matchAll(pattern) ?? []) {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      ranges.push(range);
    }
  }
  return ranges;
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
