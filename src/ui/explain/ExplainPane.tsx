import { ScrollText, Search, X } from "lucide-react";
import { type DragEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { SessionSummary } from "../../protocol/index.ts";
import { EXPLAIN_THREAD } from "../../protocol/index.ts";
import { describeCommand, useCommand } from "../app/commands.ts";
import { useFocusReturn } from "../app/focus.ts";
import { showLedger } from "../app/navigation.ts";
import { useRecordFind } from "../app/record-find.tsx";
import { IconButton } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { draftOf, ExplainComposer } from "./ExplainComposer.tsx";
import { ExplanationView } from "./ExplanationView.tsx";
import { type Quote, selectedQuote } from "./quote.ts";
import { text } from "./strings.ts";
import "./explain.css";

type ExplainPaneProps = {
  session: SessionSummary;
  /** Sent from the conversation: a new object each time. Dragged text comes as a drop of `text/plain`. */
  selection?: Quote;
  onClose(): void;
};

/** Fills the right pane, its own header included. */
export function ExplainPane({ session: { id: session }, selection, onClose }: ExplainPaneProps): ReactNode {
  const pane = useRef<HTMLElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const [dropping, setDropping] = useState(false);
  const { data: explanations, failure } = useEngineQuery("explain/list", { session });
  const find = useRecordFind({ session, view: "explain" }, list, (hit) => hit && reveal(hit.id));
  const { label } = describeCommand("toggle_pane");
  useCommand("find", find.open, pane);
  useFocusReturn(pane);

  useEffect(() => {
    if (selection)
      draftOf(session).update((draft) => ({ ...draft, selection: selection.text, passage: selection.passage }));
    field.current?.focus();
  }, [session, selection]);

  function reveal(id: string): void {
    list.current?.querySelector(`[data-ids~="${id}"]`)?.scrollIntoView({ block: "nearest" });
  }

  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes("text/plain")) return;
    event.preventDefault();
    setDropping(true);
  }

  function onDrop(event: DragEvent): void {
    event.preventDefault();
    setDropping(false);
    const dropped = event.dataTransfer.getData("text/plain");
    // Text that is dragged within the window is still selected where it came from.
    const selected = selectedQuote();
    const passage = selected?.text === dropped.trim() ? selected.passage : undefined;
    draftOf(session).update((draft) => ({ ...draft, selection: dropped, passage }));
    field.current?.focus();
  }

  return (
    <section
      ref={pane}
      className="explain"
      aria-label={label}
      data-dropping={dropping}
      onDragOver={onDragOver}
      onDragLeave={() => setDropping(false)}
      onDrop={onDrop}
    >
      <header>
        <h2 className="spacer">{label}</h2>
        <IconButton icon={Search} label={text.find} onClick={find.open} />
        <IconButton
          icon={ScrollText}
          label={text.ledger}
          disabled={!explanations?.length}
          onClick={() => showLedger({ thread: EXPLAIN_THREAD })}
        />
        <IconButton icon={X} label={text.close} onClick={onClose} />
      </header>
      {find.bar}
      <div ref={list} className="explain-list" tabIndex={-1}>
        {explanations?.length === 0 && <Empty>{text.empty}</Empty>}
        <div role="log" className="explain-log">
          {explanations?.map((explanation) => (
            <ExplanationView key={explanation.id} explanation={explanation} query={find.query} />
          ))}
          {failure && <Problem failure={failure} />}
        </div>
      </div>
      <ExplainComposer
        session={session}
        field={field}
        running={explanations?.at(-1)?.state === "running"}
        onAsked={() => list.current?.scrollTo({ top: 0 })}
      />
    </section>
  );
}
