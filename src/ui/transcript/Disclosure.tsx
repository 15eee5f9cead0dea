import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

type DisclosureProps = { open: boolean; onToggle(open: boolean): void; children: ReactNode };

/** One unboxed line that unfolds. */
export function Disclosure({ open, onToggle, children }: DisclosureProps): ReactNode {
  return (
    <button type="button" className="line" aria-expanded={open} onClick={() => onToggle(!open)}>
      <ChevronRight className="line-chevron" />
      {children}
    </button>
  );
}

type AsideProps = { label: string; preview: string; outcome?: ReactNode } & DisclosureProps;

/** Words that are not part of the exchange: the model's reasoning, or a note from Longhaul. */
export function Aside({ label, preview, outcome, open, onToggle, children }: AsideProps): ReactNode {
  return (
    <>
      <Disclosure open={open} onToggle={onToggle}>
        <span className="line-label">{label}</span>
        {!open && <span className="truncate">{preview}</span>}
        {outcome}
      </Disclosure>
      {open && <div className="aside">{children}</div>}
    </>
  );
}
