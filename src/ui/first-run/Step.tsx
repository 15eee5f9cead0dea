import { Check } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "../kit/Button.tsx";
import { text } from "./strings.ts";

type StepProps = {
  number: number;
  title: string;
  open: boolean;
  /** What was chosen, once the step is done. */
  answer?: string;
  onChange?(): void;
  children: ReactNode;
};

export function Step({ number, title, open, answer, onChange, children }: StepProps): ReactNode {
  const done = !open && answer !== undefined;
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (open) body.current?.querySelector<HTMLElement>("button, textarea")?.focus();
  }, [open]);

  return (
    <li className="first-run-step" aria-current={open ? "step" : undefined}>
      <header>
        <span className="first-run-number">{done ? <Check aria-label={text.done} /> : number}</span>
        <h2>{title}</h2>
        {done && (
          <code className="truncate spacer" title={answer}>
            <bdi>{answer}</bdi>
          </code>
        )}
        {done && onChange && (
          <Button variant="quiet" aria-description={title} onClick={onChange}>
            {text.change}
          </Button>
        )}
      </header>
      {open && (
        <div ref={body} className="first-run-body">
          {children}
        </div>
      )}
    </li>
  );
}
