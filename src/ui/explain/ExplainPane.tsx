import type { ReactNode } from "react";
import type { SessionSummary } from "../../protocol/methods/sessions.ts";
import { Button } from "../kit/Button.tsx";

type ExplainPaneProps = {
  session: SessionSummary;
  /** Sent from the conversation: a new object each time. Dragged text comes as a drop of `text/plain`. */
  selection?: { text: string };
  onClose(): void;
};

/** Fills the right pane, its own header included. */
export function ExplainPane({ session, selection, onClose }: ExplainPaneProps): ReactNode {
  return <Button onClick={onClose}>{selection?.text ?? session.title}</Button>;
}
