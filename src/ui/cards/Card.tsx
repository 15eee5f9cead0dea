import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useFocusReturn } from "../app/focus.ts";
import { StatusMark } from "../session/StatusMark.tsx";
import { createStore, perKey } from "../store.ts";
import "./cards.css";

/** A new card ignores input for this long, so that a key or click meant for something else does not answer it. */
const UNARMED_MS = 400;

/** What is typed in each card, by its id. It is kept while the card moves, or the person looks elsewhere. */
export const typedIn = perKey(() => createStore(""));

export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), UNARMED_MS);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}

type CardProps = { title: string; detail?: ReactNode; onKeyDown?(event: KeyboardEvent): void; children: ReactNode };

/** It never takes the focus by itself: F6 goes to it. */
export function Card({ title, detail, onKeyDown, children }: CardProps): ReactNode {
  const card = useRef<HTMLFieldSetElement>(null);
  useFocusReturn(card);
  const titleId = useId();
  const armed = useArmed();
  return (
    <fieldset
      ref={card}
      className="card"
      aria-labelledby={titleId}
      disabled={!armed}
      tabIndex={-1}
      onKeyDown={armed ? onKeyDown : undefined}
      data-pane="card"
    >
      <header>
        <StatusMark status="needs_you" />
        <h2 id={titleId}>{title}</h2>
        {detail}
      </header>
      {children}
    </fieldset>
  );
}
