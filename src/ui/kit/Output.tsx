import { type ReactNode, useState } from "react";
import { text } from "./strings.ts";
import "./code.css";

const EDGE_LINES = 8;

/** Plain output, folded to its first and last lines unless `whole`. */
export function Output({ children, whole }: { children: string; whole?: boolean }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const lines = children.trimEnd().split("\n");
  const hidden = lines.length - 2 * EDGE_LINES;
  if (whole || unfolded || hidden < 3) return <pre className="output">{lines.join("\n")}</pre>;
  return (
    <pre className="output">
      {lines.slice(0, EDGE_LINES).join("\n")}
      <button type="button" className="more-lines" onClick={() => setUnfolded(true)}>
        {text.moreLines(hidden)}
      </button>
      {lines.slice(-EDGE_LINES).join("\n")}
    </pre>
  );
}
