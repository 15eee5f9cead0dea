import { createElement, type ReactNode } from "react";

// The marks that the document reader writes. Each group is named after the element that draws it.

export const CELL_MARKS = /~~(?<s>.+?)~~|<sup>(?<sup>.*?)<\/sup>|<sub>(?<sub>.*?)<\/sub>/g;

const TEXT_MARKS = new RegExp(
  [
    /\*\*(?<strong>\S(?:.*?\S)??)\*\*/,
    /(?<!\w)_(?<em>[^\s_](?:[^_]*[^\s_])?)_(?!\w)/,
    /<mark>(?<mark>.*?)<\/mark>/,
    /\[inserted(?: by [^:\]]*)?: (?<ins>[^[\]]*)\]/,
    /\[deleted(?: by [^:\]]*)?: (?<del>[^[\]]*)\]/,
    CELL_MARKS,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

export function withMarks(source: string, marks = TEXT_MARKS): ReactNode[] {
  const nodes: ReactNode[] = [];
  let done = 0;
  for (const { 0: whole, index, groups = {} } of source.matchAll(marks)) {
    const [tag = "span", inner = ""] = Object.entries(groups).find(([, each]) => each !== undefined) ?? [];
    nodes.push(source.slice(done, index), createElement(tag, { key: index }, withMarks(inner, marks)));
    done = index + whole.length;
  }
  return [...nodes, source.slice(done)];
}
