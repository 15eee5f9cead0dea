import { type RefObject, useLayoutEffect } from "react";

/** Where the keyboard is of most use in a pane, best first. */
const ENTRANCES = ["textarea", "[role=tree], .scroller", "[aria-current=page]", "input, button"];

function enter(pane: HTMLElement): void {
  const entrances = ENTRANCES.map((selector) => pane.querySelector<HTMLElement>(selector));
  entrances.find(Boolean)?.focus();
}

/** A waiting card comes first. It takes the focus as a whole, so that Enter answers nothing. */
export function focusNextPane(): void {
  const panes = [...document.querySelectorAll<HTMLElement>("[data-pane]")];
  const at = panes.findIndex((each) => each.contains(document.activeElement));
  const card = panes.find((each) => each.dataset.pane === "card");
  if (card && card !== panes[at]) {
    card.focus();
    return;
  }
  const next = panes[(at + 1) % panes.length];
  if (next && next !== card) enter(next);
}

/** Goes to the message box or, in a view that has none, to its list. Never to a button: a second Enter would press it. */
export function focusContent(): void {
  const box = document.querySelector<HTMLElement>("main textarea");
  (box ?? document.querySelector<HTMLElement>("main [role=tree]"))?.focus();
}

/** If the element has the focus when it goes away, the keyboard is not left on nothing. */
export function useFocusReturn(element: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const leaving = element.current;
    return () => {
      if (!leaving?.contains(document.activeElement)) return;
      queueMicrotask(() => document.activeElement === document.body && focusContent());
    };
  }, [element]);
}
