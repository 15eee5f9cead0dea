import { type RefObject, useLayoutEffect } from "react";

/** Selectors for what takes the focus when it enters a pane, in order of preference. */
const FOCUS_TARGETS = ["textarea", "[role=tree], .scroller", "[aria-current=page]", "input, button"];

function focusInside(pane: HTMLElement): void {
  const targets = FOCUS_TARGETS.map((selector) => pane.querySelector<HTMLElement>(selector));
  targets.find(Boolean)?.focus();
}

/** A card that waits for an answer comes first. The card is focused, not its button, so that Enter approves nothing. */
export function focusNextPane(): void {
  const panes = [...document.querySelectorAll<HTMLElement>("[data-pane]")];
  const at = panes.findIndex((each) => each.contains(document.activeElement));
  const card = panes.find((each) => each.dataset.pane === "card");
  if (card && card !== panes[at]) {
    card.focus();
    return;
  }
  const next = panes[(at + 1) % panes.length];
  if (next && next !== card) focusInside(next);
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
