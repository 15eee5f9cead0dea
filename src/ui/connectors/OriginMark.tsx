import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { InputOrigin } from "../../protocol/index.ts";
import { text as hostText } from "../attached/strings.ts";
import { text } from "./strings.ts";
import "./origin.css";

/** Marks a person's message that came from Lark, or was typed in an attached host. One that was typed in the window has no mark. */
export function OriginMark({ origin }: { origin?: InputOrigin }): ReactNode {
  if (origin !== "lark" && origin !== "host") return null;
  return (
    <p className="meta origin-mark">
      <MessagesSquare />
      {origin === "lark" ? text.fromLark : hostText.fromHost}
    </p>
  );
}
