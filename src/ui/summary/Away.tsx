import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { ClosingSummary } from "../../protocol/index.ts";
import { api, subscribe } from "../api.ts";
import { showChanges } from "../app/navigation.ts";
import { Button, IconButton } from "../kit/Button.tsx";
import { text } from "./strings.ts";
import { FalseClaim, tallyOf } from "./TurnSummary.tsx";

/** What ended while the person was in another session or window. It stays until they close it or say something. */
export function Away({ session, hidden }: { session: string; hidden: boolean }): ReactNode {
  const [closing, setClosing] = useState<ClosingSummary>();

  useEffect(() => {
    // Not a query: the engine gives this summary only once, so it is asked for only while the person is looking.
    async function loadMissed(): Promise<void> {
      if (!document.hasFocus()) return;
      // A failure is ignored here, because each turn's own summary already shows it.
      const missed = await api["summary/away"]({ session }).catch(() => null);
      if (missed && (missed.steps > 0 || missed.turns > 1 || missed.needs.length > 0)) setClosing(missed);
    }
    void loadMissed();
    window.addEventListener("focus", loadMissed);
    const stop = subscribe((event) => {
      if (event.type === "trace" && event.session === session && event.trace.event === "input") setClosing(undefined);
    });
    return () => {
      window.removeEventListener("focus", loadMissed);
      stop();
    };
  }, [session]);

  if (!closing || hidden) return null;
  const { turns, file_count, failed_commands, open_tasks, needs, undo } = closing;
  const facts = [
    text.turns(turns),
    file_count > 0 && text.files(file_count),
    failed_commands.length > 0 && text.failed(failed_commands.length),
    open_tasks.length > 0 && text.tasks(open_tasks.length),
  ];
  return (
    <section className="notice away" aria-label={text.away}>
      <div className="spacer">
        <h2>
          {text.away} <span className="meta">{tallyOf(closing, closing.cost)}</span>
        </h2>
        <p>
          {needs.length > 0 && <span className="tone-needs-you">{text.needs} · </span>}
          {facts.filter(Boolean).join(" · ")}
        </p>
        <FalseClaim closing={closing} />
      </div>
      {file_count > 0 && (
        <Button onClick={() => showChanges({ turn: turns === 1 ? undo?.turn_id : undefined })}>{text.review}</Button>
      )}
      <IconButton icon={X} label={text.dismiss} onClick={() => setClosing(undefined)} />
    </section>
  );
}
