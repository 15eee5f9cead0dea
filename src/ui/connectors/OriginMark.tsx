import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { InputOrigin } from "../../protocol/records.ts";
import { text } from "./strings.ts";
import "./origin.css";

/** Marks a person's message that came from Lark. One that was typed in the window has no mark. */
export function OriginMark({ origin }: { origin?: InputOrigin }): ReactNode {
  if (origin !== "lark") return null;
  return (
    <p className="meta origin-mark">
      <MessagesSquare />
      {text.fromLark}
    </p>
  );
}
