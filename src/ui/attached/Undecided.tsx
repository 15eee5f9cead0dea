import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import type { QueuedInput } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { text, waits } from "./strings.ts";
import "./attached.css";

/** The row in the queue of a message that expired, or that the host lost. */
export function Undecided({ session, input }: { session: string; input: QueuedInput }): ReactNode {
  const decide = (decision: "requeue" | "dead_letter"): Promise<unknown> =>
    attempt(api["attach/decide"]({ attachment: session, message: input.id, decision }));
  return (
    <li className="undecided">
      <CornerDownRight />
      <div className="spacer truncate">
        {input.text.slice(0, 1000)}
        <p className="meta tone-needs-you">{input.status?.state === "lost" ? waits.lost : waits.timed_out}</p>
      </div>
      <Button onClick={() => decide("requeue")}>{text.requeue}</Button>
      <Button variant="quiet" onClick={() => decide("dead_letter")}>
        {text.deadLetter}
      </Button>
    </li>
  );
}
