import { type ReactNode, useState } from "react";
import type { SessionStatus } from "../../protocol/index.ts";
import { Markdown } from "../kit/Markdown.tsx";
import { activityOf } from "../session/activity.ts";
import type { Feed } from "../session/feed.ts";
import { Retry, Silence } from "../session/HeldUp.tsx";
import { StatusMark } from "../session/StatusMark.tsx";
import { useStore } from "../store.ts";
import { Aside } from "./Disclosure.tsx";
import { text } from "./strings.ts";

/** The reply that is streaming, or why there is none yet. Only this row renders again as words arrive. */
export function LiveRow({ feed, status, found }: { feed: Feed; status: SessionStatus; found: boolean }): ReactNode {
  const live = useStore(feed.store, (state) => state.live);
  const [open, setOpen] = useState(false);
  if (!live || status === "needs_you" || live.running.length > 0) return null;
  if (live.wait) return <Retry session={feed.session} wait={live.wait} />;
  const { text: answer = "", reasoning = "" } = live.reply ?? {};
  const activity = activityOf(status, live);
  return (
    <>
      {reasoning && (
        <Aside label={text.thought} preview={lastLine(reasoning)} open={open || found} onToggle={setOpen}>
          {reasoning}
        </Aside>
      )}
      {answer && (
        <article className="answer" aria-label={text.answer} aria-busy>
          <Markdown streaming>{answer}</Markdown>
        </article>
      )}
      {live.silent_since && <Silence session={feed.session} since={live.silent_since} />}
      {activity && !live.silent_since && !reasoning && !answer && (
        <p className="line line-waiting">
          <StatusMark status={status} />
          {activity}
        </p>
      )}
    </>
  );
}

function lastLine(reasoning: string): string {
  return reasoning.slice(-2000).trimEnd().split("\n").at(-1) ?? "";
}
