import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../kit/Button.tsx";
import { useViewer } from "./place.ts";
import { text } from "./strings.ts";

const MORE_AT_ONCE = 100;

export function useHoldsQuery(content: string): boolean {
  const { query } = useViewer();
  return query !== "" && content.toLowerCase().includes(query.toLowerCase());
}

type FoldProps = {
  label: ReactNode;
  /** Follows the label, outside its button. */
  aside?: ReactNode;
  /** The text inside. A search that finds it opens the fold. */
  holds?: string;
  children: ReactNode;
};

/** One 28 px line. What it hides is rendered only once it is open. */
export function Fold({ label, aside, holds = "", children }: FoldProps): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const found = useHoldsQuery(holds);
  const open = chosen ?? found;
  return (
    <div className="ledger-fold">
      <div className="ledger-fold-line">
        <button type="button" aria-expanded={open} onClick={() => setChosen(!open)}>
          <ChevronRight />
          {label}
        </button>
        {aside}
      </div>
      {open && <div className="ledger-fold-body">{children}</div>}
    </div>
  );
}

/** The first few of a list that can be long, and a button for more. */
export function ShowMore({ first, children }: { first: number; children: ReactNode[] }): ReactNode {
  const [count, setCount] = useState(first);
  return (
    <>
      {children.slice(0, count)}
      {children.length > count && (
        <Button variant="quiet" className="ledger-more" onClick={() => setCount(count + MORE_AT_ONCE)}>
          {text.showMore(children.length - count)}
        </Button>
      )}
    </>
  );
}
