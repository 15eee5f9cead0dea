import { type ReactNode, useState } from "react";
import { Button } from "../kit/Button.tsx";
import { text } from "./strings.ts";

const MORE = 50;

type SomeProps<Item> = { items: Item[]; first: number; children(item: Item): ReactNode };

/** Draws only the start of a list, however long it is, and more when asked. */
export function Some<Item>({ items, first, children }: SomeProps<Item>): ReactNode {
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
