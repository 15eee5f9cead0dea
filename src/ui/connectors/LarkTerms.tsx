import type { ReactNode } from "react";
import type { ConnectionView } from "../../protocol/index.ts";
import { useEngineQuery } from "../query/hooks.ts";
import { captures, fallbacks, ingresses } from "./connection/policy-strings.ts";
import { text } from "./strings.ts";

/** Under an agent's header: what each of its connections hears, and how that reaches the agent. */
export function LarkTerms({ goal, agent }: { goal: string; agent: string }): ReactNode {
  const { data = [] } = useEngineQuery("connector/list", { goal });
  return data
    .filter((connection) => connection.agent === agent)
    .map((connection) => (
      <p key={connection.id} className="meta lark-terms">
        {termsOf(connection)}
      </p>
    ));
}

function termsOf({ source_kind, capture, ingress, fallback, passed_over }: ConnectionView): string {
  const terms = [
    captures[capture],
    ingresses[ingress],
    // Only steering can fall back.
    ingress === "live_steering" && text.fallback(fallbacks[fallback]),
    passed_over > 0 && text.passedOver(passed_over),
  ];
  return (source_kind === "chat" ? text.chatTerms : text.commentTerms) + terms.filter(Boolean).join(" · ");
}
