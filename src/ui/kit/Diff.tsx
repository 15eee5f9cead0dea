import { type ReactNode, useMemo, useState } from "react";
import { Literal } from "./Literal.tsx";
import { changedSpan, type DiffLine, linesOfPatch } from "./patch.ts";
import { text } from "./strings.ts";
import "./code.css";

const LINES_AT_FIRST = 1000;
const SIGNS = { added: "+", removed: "−", same: "", gap: "" };

/** One file's unified diff, with the changed words marked. */
export function Diff({ diff }: { diff: string }): ReactNode {
  const lines = useMemo(() => linesOfPatch(diff), [diff]);
  const [whole, setWhole] = useState(false);
  const shown = whole ? lines : lines.slice(0, LINES_AT_FIRST);
  return (
    <div className="diff">
      {shown.map((line, index) => (
        <DiffRow key={index} line={line} />
      ))}
      {shown.length < lines.length && (
        <button type="button" className="more-lines" onClick={() => setWhole(true)}>
          {text.moreLines(lines.length - shown.length)}
        </button>
      )}
    </div>
  );
}

export function DiffRow({ line }: { line: DiffLine }): ReactNode {
  return (
    <div className={`diff-line diff-${line.kind}`}>
      <span className="diff-number">{line.number}</span>
      <span className="diff-sign">{SIGNS[line.kind]}</span>
      <LineText line={line} />
    </div>
  );
}

function LineText({ line }: { line: DiffLine }): ReactNode {
  const [from, to] = useMemo(() => changedSpan(line), [line]);
  return (
    <span>
      <Literal>{line.text.slice(0, from)}</Literal>
      {from < to && (
        <mark>
          <Literal>{line.text.slice(from, to)}</Literal>
        </mark>
      )}
      <Literal>{line.text.slice(to)}</Literal>
    </span>
  );
}
