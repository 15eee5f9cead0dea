import type { ReactNode } from "react";
import type { ConnectionView, Rejection } from "../../../protocol/index.ts";
import { formatCount, formatDateTime } from "../../i18n/format.ts";
import { rejections, text } from "./strings.ts";

export function Health({ connection }: { connection: ConnectionView }): ReactNode {
  const { source_kind, capabilities, last_event_at, caught_up_at, rejected } = connection;
  const facts = [
    last_event_at ? text.lastEvent(formatDateTime(last_event_at)) : text.noEvent,
    caught_up_at && text.caughtUp(formatDateTime(caught_up_at)),
  ];
  return (
    <div className="meta">
      <p>{facts.filter(Boolean).join(" · ")}</p>
      {source_kind === "chat" && !capabilities.includes("history") && (
        <p className="tone-needs-you">{text.noHistory}</p>
      )}
      <Rejections rejected={rejected} />
    </div>
  );
}

/** How many of Lark's events were rejected, by reason. Their text is never shown. */
export function Rejections({ rejected }: Pick<ConnectionView, "rejected">): ReactNode {
  const counts = Object.entries(rejected).map(
    ([reason, count]) => `${rejections[reason as Rejection]} × ${formatCount(count)}`,
  );
  return counts.length > 0 && <p className="meta">{text.notTakenIn(counts.join(" · "))}</p>;
}
