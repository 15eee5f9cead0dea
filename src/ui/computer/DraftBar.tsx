import { AppWindow } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { text } from "./strings.ts";
import "./computer.css";

/** Shown while this goal's or session's agent controls an application's window: its progress, Take over and Stop. */
export function DraftBar(owner: { goal: string } | { session: string }): ReactNode {
  const { data: drafts } = useEngineQuery("computer/drafts", {});
  const draft = drafts?.find(({ goal, session }) =>
    "goal" in owner ? goal === owner.goal : session === owner.session,
  );
  if (!draft) return null;
  const { goal, application, actions, limit } = draft;
  return (
    <section className="notice draft-bar" aria-label={text.name}>
      <AppWindow className="tone-working" />
      <output className="spacer">
        <span className="truncate">{text.drafting(application)}</span>
        <span className="meta truncate">{text.progress(actions, limit)}</span>
      </output>
      <Button onClick={() => attempt(api["computer/take_over"]({ goal }))}>{text.takeOver}</Button>
      <Button onClick={() => attempt(api["goal/stop"]({ goal }))}>{text.stop}</Button>
    </section>
  );
}
