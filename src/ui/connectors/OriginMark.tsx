import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Origin } from "../../protocol/records.ts";
import { text } from "./strings.ts";
import "./origin.css";

/** Above a person's message. One with no mark was typed here. */
export function OriginMark({ origin }: { origin?: Origin }): ReactNode {
  if (origin !== "lark") return null;
  return (
    <p className="meta origin-mark">
      <MessagesSquare />
      {text.fromLark}
    </p>
  );
}
