import type { KeyboardEvent as ReactKeyboardEvent } from "react";

const MAC = /Mac/.test(navigator.platform);
const MAC_SIGNS: Record<string, string> = { Mod: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Enter: "↩" };

/** Whether the key belongs to an input method. Safari ends composition before the Enter that confirms it, but gives that key code 229. */
export function isComposing(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  const native = "nativeEvent" in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === 229;
}

/** Whether the event is exactly these keys, such as `Mod+Shift+L`. Never true while an input method composes. */
export function pressed(event: KeyboardEvent | ReactKeyboardEvent, keys: string): boolean {
  const parts = keys.replace("Mod", MAC ? "Meta" : "Ctrl").split("+");
  return (
    !isComposing(event) &&
    event.key?.toLowerCase() === parts.at(-1)?.toLowerCase() &&
    event.ctrlKey === parts.includes("Ctrl") &&
    event.metaKey === parts.includes("Meta") &&
    event.altKey === parts.includes("Alt") &&
    event.shiftKey === parts.includes("Shift")
  );
}

/** The second half of a double click lands on whatever the first has put under the pointer, so it means nothing. */
export function isSecondClick(event: object): boolean {
  return "detail" in event && Number(event.detail) > 1;
}

/** The keys as this system writes them. */
export function formatKeys(keys: string): string {
  const parts = keys.replace("Escape", "Esc").split("+");
  return MAC ? parts.map((part) => MAC_SIGNS[part] ?? part).join("") : parts.join("+").replace("Mod", "Ctrl");
}

/** How many rows each key moves by in a list. */
export const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -20,
  PageDown: 20,
  Home: -Infinity,
  End: Infinity,
};
