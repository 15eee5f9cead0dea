import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "./Button.tsx";
import { pressed } from "./keys.ts";
import { text } from "./strings.ts";
import "./find-bar.css";

type FindBarProps = {
  query: string;
  /** Undefined until the search has answered. */
  count: number | undefined;
  /** The current hit, from 0. */
  index: number;
  /** The field takes the focus at first, and again whenever this changes. */
  focusKey?: number;
  onQuery(query: string): void;
  onIndex(index: number): void;
  onClose(): void;
};

/** Floats at the top right of the nearest positioned ancestor. The caller searches its own data. */
export function FindBar({ query, count, index, focusKey, onQuery, onIndex, onClose }: FindBarProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), [focusKey]);

  function step(by: number): void {
    if (count) onIndex((index + by + count) % count);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (pressed(event, "Enter")) step(1);
    else if (pressed(event, "Shift+Enter")) step(-1);
    else if (pressed(event, "Escape")) onClose();
    else return;
    event.preventDefault();
  }

  return (
    <search className="popup find-bar">
      <Search />
      <input
        ref={field}
        aria-label={text.find}
        placeholder={text.find}
        value={query}
        onChange={(event) => onQuery(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <output className="meta">
        {query && count !== undefined && (count ? text.hits(index + 1, count) : text.noHits)}
      </output>
      <IconButton icon={ChevronUp} label={text.previousHit} disabled={!count} onClick={() => step(-1)} />
      <IconButton icon={ChevronDown} label={text.nextHit} disabled={!count} onClick={() => step(1)} />
      <IconButton icon={X} label={text.close} onClick={onClose} />
    </search>
  );
}
