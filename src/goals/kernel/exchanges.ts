import type { Exchange } from "../../protocol/index.ts";
import type { Evidence, Gate } from "./records.ts";
import type { Store } from "./store.ts";

/** The gates that its attempt opened, in the transaction that recorded it, or the review whose verdict it is. */
export function exchangesOf({ gates }: Store, { id, goal, todo, outcome, at }: Evidence): Exchange[] | undefined {
  const isVerdict = outcome === "accepted" || outcome === "rejected";
  const found = isVerdict
    ? gates.all("goal = ? AND doc ->> 'verdict' = ?", goal, id)
    : gates.all("goal = ? AND at = ? ORDER BY rowid", goal, at).filter((gate) => (gate.todo ?? todo) === todo);
  return found.length > 0 ? found.map(exchangeOf) : undefined;
}

function exchangeOf({ kind, text, i18n, detail, state, answer }: Gate): Exchange {
  // The status must not hold a call or a private question, so these keep their words in the detail.
  const isInDetail = detail !== undefined && (kind === "question" || kind === "approval");
  const question = isInDetail ? { message: detail } : { message: text, i18n };
  return { kind, question, state: state === "used" ? "approved" : state, answer };
}
