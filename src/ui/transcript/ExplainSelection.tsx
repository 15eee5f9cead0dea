import { MessageCircleQuestion } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useState } from "react";
import { explain } from "../app/navigation.ts";
import { type Quote, selectedQuote } from "../explain/quote.ts";
import { Button } from "../kit/Button.tsx";
import { text } from "./strings.ts";

type Selected = { quote: Quote; left: number; top: number };

function selectedIn(element: HTMLElement): Selected | undefined {
  const selection = getSelection();
  const quote = selectedQuote();
  if (!selection || !quote || !element.contains(selection.anchorNode)) return undefined;
  const box = selection.getRangeAt(0).getBoundingClientRect();
  const frame = element.getBoundingClientRect();
  return { quote, left: box.left + box.width / 2 - frame.left, top: Math.max(4, box.top - frame.top - 34) };
}

/** Offers to explain the text that the person has selected. */
export function ExplainSelection({ within }: { within: RefObject<HTMLElement | null> }): ReactNode {
  const [selected, setSelected] = useState<Selected>();

  useEffect(() => {
    const element = within.current;
    if (!element) return;
    const listening = new AbortController();
    const { signal } = listening;
    const hide = (): void => setSelected(undefined);
    document.addEventListener("pointerup", () => setSelected(selectedIn(element)), { signal });
    document.addEventListener("selectionchange", () => getSelection()?.isCollapsed && hide(), { signal });
    element.addEventListener("scroll", hide, { signal });
    return () => listening.abort();
  }, [within]);

  if (!selected) return null;
  const { quote, ...position } = selected;

  function send(): void {
    explain(quote);
    getSelection()?.removeAllRanges();
  }

  return (
    <Button variant="quiet" icon={MessageCircleQuestion} className="floating" style={position} onClick={send}>
      {text.explain}
    </Button>
  );
}
