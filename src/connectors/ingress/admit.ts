import type { Rejection } from "../../protocol/index.ts";
import type { Incoming } from "../contract.ts";
import type { App, Connection, InboxEvent } from "../store.ts";

/** `repliesToBot` is known from our own record of what was sent. `question` is the open card that it replies to. */
export type Circumstances = { app: App; connection: Connection; repliesToBot: boolean; question?: string };

export type Admission = { rejection: Rejection } | Pick<InboxEvent, "attention" | "answers">;

export function isApprover({ owner }: App, { policy }: Connection, person: string): boolean {
  return person === owner || policy.approvers.includes(person);
}

/** Whether an event is taken in, and as what. The first line that applies wins. */
export function admit(incoming: Incoming, { app, connection, repliesToBot, question }: Circumstances): Admission {
  const { author, addressed, text, unfit } = incoming;
  const { policy, source } = connection;
  if (unfit) return { rejection: unfit };
  if (question && isApprover(app, connection, author)) return { attention: "reply", answers: question };
  if (policy.capture === "mentions" && !addressed && !repliesToBot) return { rejection: "not_addressed" };
  if (author !== app.owner && !policy.speakers.includes(author)) return { rejection: "author_not_listed" };

  if (repliesToBot) return { attention: "reply" };
  if (addressed) return { attention: /[?？]$/.test(text) ? "question" : "mention" };
  // Talk in a chat is context, but each comment on a document wants a decision.
  return { attention: source.kind === "comments" ? "question" : undefined };
}
