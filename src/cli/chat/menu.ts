import { matchesKey, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { printable, styled } from "../terminal.ts";
import { Input } from "./input.ts";
import type { Screen } from "./screen.ts";

/** `words` choose it too, when they are typed. */
export type Option<Value> = { label: string; value: Value; words?: string[] };

export type Menu<Value> = {
  title: string;
  options: Option<Value>[];
  selected?: number;
  /** What other text means. Without it, other text narrows the options. */
  other?: { hint: string; value(text: string): Value };
};

export type OpenMenu = { render(width: number, height: number): string[]; onKey(key: string): void };

const MOST_SHOWN = 10;

/** Every answer ends with Enter, so that the first letter of a sentence never allows anything. */
export function openMenu<Value>(screen: Screen, menu: Menu<Value>, choose: (value: Value) => void): OpenMenu {
  const { title, options, other } = menu;
  const input = new Input(screen);
  const hints = options.length > 0 ? ["↑↓ or a number, then Enter", other?.hint ?? "type to search"] : [other?.hint];
  input.placeholder = hints.join(" · ");
  let selected = menu.selected ?? 0;
  // A number would be ambiguous among options that are numbers themselves.
  const isNumbered = !options.some(({ label }) => /^\d+$/.test(label));

  /** The options on show, and the one that Enter would choose. */
  function offer(text: string): { shown: Option<Value>[]; chosen?: Option<Value> } {
    const typed = text.trim().toLowerCase();
    const named = options.find(
      ({ words = [] }, index) => words.includes(typed) || (isNumbered && typed === `${index + 1}`),
    );
    if (!typed || named || other) return { shown: options, chosen: typed ? named : options[selected] };
    const shown = options.filter(({ label }) => label.toLowerCase().includes(typed));
    return { shown, chosen: shown.find((option) => option === options[selected]) ?? shown[0] };
  }

  input.onEnter = (text) => {
    const { chosen } = offer(text);
    if (chosen) choose(chosen.value);
    else if (other && text) choose(other.value(text));
  };

  return {
    onKey(key) {
      const step = matchesKey(key, "up") ? -1 : matchesKey(key, "down") ? 1 : 0;
      const { shown, chosen } = offer(input.getText());
      if (!step || !chosen) return input.handleInput(key);
      const next = shown.at((shown.indexOf(chosen) + step) % shown.length) ?? chosen;
      selected = options.indexOf(next);
      if (offer(input.getText()).chosen !== next) input.setText("");
    },
    render(width, height) {
      const { shown, chosen } = offer(input.getText());
      const count = Math.max(1, Math.min(MOST_SHOWN, height - 6));
      const first = Math.max(0, (chosen ? shown.indexOf(chosen) : 0) - count + 1);
      const rows = shown.slice(first, first + count).flatMap((option) => {
        const number = isNumbered ? `${options.indexOf(option) + 1}. ` : "";
        return wrapTextWithAnsi(printable(option.label), Math.max(4, width - 2 - number.length)).map((line, index) => {
          const row =
            index === 0 ? `${option === chosen ? "→" : " "} ${number}${line}` : `  ${" ".repeat(number.length)}${line}`;
          return option === chosen ? styled("cyan", row) : row;
        });
      });
      const more = shown.length - first - count;
      return [
        "",
        ...wrapTextWithAnsi(styled("bold", printable(title)), width),
        ...rows,
        ...(more > 0 ? [styled("dim", `  ↓ ${more} more`)] : []),
        ...input.render(width),
      ];
    },
  };
}
