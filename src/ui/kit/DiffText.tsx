import { Fragment, memo, type ReactNode, useEffect, useState } from "react";
import { highlightLines } from "./highlight.ts";
import type { Token } from "./highlight.worker.ts";
import { Literal } from "./Literal.tsx";
import { changedSpans, type DiffLine } from "./patch.ts";
import { text } from "./strings.ts";

const MAX_COLOURED_CHARS = 1_000_000;
/** A longer line is made by a tool, and would be thousands of elements. */
const MAX_COLOURED_LINE = 2000;

/** The syntax of each line, by its index. It comes after the first paint. */
export function useColours(lines: DiffLine[], path = ""): Token[][] {
  const [coloured, setColoured] = useState<{ lines: DiffLine[]; tokens: Token[][] }>();
  useEffect(() => {
    // The highlighter knows languages by their extensions, and "makefile".
    const language = path.split(/[./]/).at(-1)?.toLowerCase();
    const tokens: Token[][] = [];
    let isCurrent = true;
    // Each side is coloured as a whole, so that a comment or a string can span lines.
    async function colour(side: "old" | "next"): Promise<void> {
      const own = lines.filter((line) => line[side]);
      const code = own.map((line) => line.text).join("\n");
      const found =
        language && code.length <= MAX_COLOURED_CHARS ? await highlightLines({ code, language }) : undefined;
      if (!found || !isCurrent) return;
      for (const [at, { index, text }] of own.entries())
        if (text.length <= MAX_COLOURED_LINE) tokens[index] ??= found[at] ?? [];
      setColoured({ lines, tokens: tokens.slice() });
    }
    void colour("next");
    if (lines.some(({ kind }) => kind === "removed")) void colour("old");
    return () => {
      isCurrent = false;
    };
  }, [lines, path]);
  return coloured?.lines === lines ? coloured.tokens : [];
}

type DiffTextProps = { line: DiffLine; tokens?: Token[]; prose?: boolean };

/** A line in its syntax colours, with the changed words marked. In `prose`, odd spaces are ordinary. */
export const DiffText = memo(function DiffText({ line, tokens = [[line.text]], prose }: DiffTextProps): ReactNode {
  function stretch(from: number, to: number): ReactNode {
    let end = 0;
    return tokens.map(([whole, className], index) => {
      const start = end;
      end += whole.length;
      const part = whole.slice(Math.max(0, from - start), Math.max(0, to - start));
      const shown = prose ? part : <Literal key={index}>{part}</Literal>;
      return (
        part &&
        (className ? (
          <span key={index} className={className}>
            {shown}
          </span>
        ) : (
          shown
        ))
      );
    });
  }

  const spans = changedSpans(line);
  return (
    <span className="diff-text">
      {spans.map(([from, to], index) => (
        <Fragment key={from}>
          {stretch(spans[index - 1]?.[1] ?? 0, from)}
          <mark>{stretch(from, to)}</mark>
        </Fragment>
      ))}
      {stretch(spans.at(-1)?.[1] ?? 0, line.text.length)}
      {line.unended && !prose && <span className="diff-unended meta">{text.noNewline}</span>}
    </span>
  );
});
