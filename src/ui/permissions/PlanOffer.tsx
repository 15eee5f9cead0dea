import { type ReactNode, useId, useState } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { describeCommand, useCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { useArmed } from "../cards/Card.tsx";
import { Button } from "../kit/Button.tsx";
import { Tooltip } from "../kit/Tooltip.tsx";
import { askToNotify } from "../session/attention.ts";
import type { Feed } from "../session/feed.ts";
import type { FeedState } from "../session/feed-state.ts";
import { useStore } from "../store.ts";
import { followLatest } from "../transcript/reading.ts";
import { text } from "./strings.ts";
import "./permissions.css";

type OfferProps = { session: SessionSummary; replying: boolean; onAccept(): void };

/** Offers to go on, while the conversation ends with a plan. */
export function PlanOffer({ feed, ...props }: OfferProps & { feed: Feed }): ReactNode {
  const { mode, status } = props.session;
  const plan = useStore(feed.store, lastPlan);
  const atRest = status === "idle" || status === "unread";
  return mode === "plan" && atRest && plan && <Offer key={plan} {...props} />;
}

/** The id of the last message, if it completed a turn in plan mode. */
function lastPlan({ page }: FeedState): string | undefined {
  const end = page?.marks.findLast((mark) => mark.event === "done");
  if (!page || page.has_after || end?.reason !== "completed" || !end.planned) return undefined;
  return end.through === page.messages.at(-1)?.id ? end.through : undefined;
}

function Offer({ session, replying, onAccept }: OfferProps): ReactNode {
  const titleId = useId();
  const ready = useArmed() && !replying;
  // The engine takes a key once, however often it is sent.
  const [key] = useState(() => crypto.randomUUID());
  useCommand("accept_plan", ready ? accept : undefined);

  function accept(): void {
    void attempt(api["turn/send"]({ session: session.id, text: text.goAhead, key, accepts_plan: true }));
    askToNotify();
    followLatest(session.id);
    onAccept();
  }

  return (
    <section className="plan-offer" aria-labelledby={titleId}>
      <div className="spacer">
        <strong id={titleId}>{text.planReady}</strong>
        <p className="meta">{replying ? text.refining : text.planTerms}</p>
      </div>
      <Tooltip {...describeCommand("accept_plan")}>
        <Button size="large" variant={replying ? "plain" : "primary"} disabled={!ready} onClick={accept}>
          {text.accept}
        </Button>
      </Tooltip>
    </section>
  );
}
