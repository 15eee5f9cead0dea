import type { ReactNode } from "react";
import { bringIntoView } from "./scroll.ts";
import "./popups.css";

type OptionsProps<Item> = {
  /** The field that keeps the focus names the active option as `${id}-${active}`. */
  id: string;
  label: string;
  items: Item[];
  active: number;
  className: string;
  onChoose(item: Item): void;
  children(item: Item): ReactNode;
};

/** The list that belongs to a text field. The field keeps the focus and handles the keys. */
export function Options<Item>({
  id,
  label,
  items,
  active,
  className,
  onChoose,
  children,
}: OptionsProps<Item>): ReactNode {
  return (
    <div id={id} role="listbox" aria-label={label} className={className}>
      {items.map((item, index) => (
        <button
          key={`${id}-${String(index)}`}
          ref={index === active ? bringIntoView : undefined}
          id={`${id}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          className="menu-item"
          aria-selected={index === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onChoose(item)}
        >
          {children(item)}
        </button>
      ))}
    </div>
  );
}
