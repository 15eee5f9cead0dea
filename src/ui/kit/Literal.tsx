import type { ReactNode } from "react";
import "./code.css";

/** Controls, direction marks, zero-width characters and odd spaces: all but tab, line feed and the plain space. */
const INVISIBLE = /((?![\t\n ])[\p{Cc}\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}])/u;

/** For text that the person must check, such as a command. A character that would hide or reorder others shows as its code point. */
export function Literal({ children }: { children: string }): ReactNode {
  return children.split(INVISIBLE).map((part, index) => {
    if (index % 2 === 0) return part;
    const code = part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return <span key={index} className="unseen">{`U+${code}`}</span>;
  });
}
