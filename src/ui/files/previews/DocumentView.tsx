import { createElement, type ReactNode, useMemo } from "react";
import { text } from "../strings.ts";
import { withMarks } from "./marks.ts";
import { wordNotes } from "./notes.ts";
import { chunksOf, Footer, Scroller, WhenNear } from "./parts.tsx";

// The reader's notation looks like Markdown but escapes nothing, so a Markdown parser would renumber clauses, drop
// backslashes and take indented paragraphs for code. Only the marks that the reader itself writes are drawn.

const BLOCK = /(?:^\| .* \|$\n?)+|^.+$/gm;
const CHUNK_BLOCKS = 100;

export function DocumentView({ text: source, isStart }: { text: string; isStart?: boolean }): ReactNode {
  const chunks = useMemo(() => chunksOf(source.match(BLOCK) ?? [], CHUNK_BLOCKS), [source]);
  return (
    <>
      <Scroller>
        <div className="preview-prose preview-document markdown">
          {chunks.map((blocks, index) => (
            <WhenNear key={index} height={blocks.length * 40} now={index === 0}>
              {blocks.map((block, at) => (
                <Block key={at} source={block} />
              ))}
            </WhenNear>
          ))}
        </div>
      </Scroller>
      <Footer>{isStart ? text.onlyStart : text.onlyText}</Footer>
    </>
  );
}

function Block({ source }: { source: string }): ReactNode {
  const [, slide, hidden] = /^\[Slide (\d+)(, hidden)?\]$/.exec(source) ?? [];
  if (slide) return <p className="preview-slide meta">{hidden ? text.hidden(text.slide(slide)) : text.slide(slide)}</p>;
  const [, marks, title = ""] = /^(#{1,9}) (.*)/.exec(source) ?? [];
  if (marks) return createElement(`h${Math.min(marks.length, 6)}`, null, withMarks(title));
  if (/^\[[^\]]*\]$/.test(source)) return <p className="meta">{withMarks(wordNotes(source))}</p>;
  if (!/^\| .* \|$/m.test(source)) return <p>{withMarks(source)}</p>;
  return (
    <table>
      <tbody>
        {source
          .trimEnd()
          .split("\n")
          .map((row, index) => (
            <tr key={index}>
              {row
                .slice(1, -1)
                .split(/(?<!\\)\|/)
                .map((cell, at) => (
                  <td key={at}>
                    {withMarks(
                      cell.trim().replaceAll("\\|", "|").replaceAll("<br>", "\n").replace("[merged with above]", ""),
                    )}
                  </td>
                ))}
            </tr>
          ))}
      </tbody>
    </table>
  );
}
