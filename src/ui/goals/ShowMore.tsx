import { type ReactNode, useState } from "react";
import { Button } from "../kit/Button.tsx";
import { text } from "./strings.ts";

const MORE = 50;

type ShowMoreProps<Item> = { items: Item[]; first: number; children(item: Item): ReactNode };

/** Renders the `first` items of a list, and a button that shows more. */
export function ShowMore<Item>({ items, first, children }: ShowMoreProps<Item>): ReactNode {
  const [limit, setLimit] = useState(first);
  return (
    <>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <Button variant="quiet" onClick={() => setLimit(limit + MORE)}>
          {text.more(Math.min(MORE, items.length - limit))}
        </Button>
      )}
    </>
  );
}
