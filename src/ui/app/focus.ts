import { type RefObject, useLayoutEffect } from "react";

/** Selectors for what takes the focus when it enters a pane, in order of preference. */
const FOCUS_TARGETS = ["textarea", "[role=tree], .scroller, .preview-scroller", "[aria-current=page]", "input, button"];

function focusInside(pane: HTMLElement): void {
  const targets = FOCUS_TARGETS.map((selector) => pane.querySelector<HTMLElement>(selector));
  targets.find(Boolean)?.focus();
}

const visitedCards = new WeakSet<HTMLElement>();

/**
 * Goes round the panes and then the cards. A card that has not been visited yet comes first. The card is focused, not
 * its button, so that Enter approves nothing.
 */
export function focusNextPane(): void {
  const cards = [...document.querySelectorAll<HTMLElement>("[data-pane=card]")];
  const round = [...document.querySelectorAll<HTMLElement>("[data-pane]:not([data-pane=card])"), ...cards];
  const at = round.findLastIndex((each) => each.contains(document.activeElement));
  const here = round[at];
  const fresh = here && cards.includes(here) ? undefined : cards.find((card) => !visitedCards.has(card));
  const next = fresh ?? round[(at + 1) % round.length];
  if (!next) return;
  if (cards.includes(next)) {
    visitedCards.add(next);
    next.focus();
  } else focusInside(next);
}

/** Goes to the message box or, in a view that has none, to its list. Never to a button: a second Enter would press it. */
export function focusContent(): void {
  const box = document.querySelector<HTMLElement>("main textarea");
  (box ?? document.querySelector<HTMLElement>("main [role=tree]"))?.focus();
}

/** Moves the focus to the content area if the element unmounts while it has the focus. */
export function useFocusReturn(element: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const leaving = element.current;
    return () => {
      if (!leaving?.contains(document.activeElement)) return;
      queueMicrotask(() => document.activeElement === document.body && focusContent());
    };
  }, [element]);
}
