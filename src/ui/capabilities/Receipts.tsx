import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ReceiptView } from "../../protocol/index.ts";
import { stopReasons } from "../computer/strings.ts";
import { ShowMore } from "../goals/ShowMore.tsx";
import { formatDateTime } from "../i18n/format.ts";
import { Problem } from "../kit/Problem.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { shortRevision, statuses, text } from "./strings.ts";

/** Newest first. */
export function Receipts({ receipts }: { receipts: ReceiptView[] }): ReactNode {
  return (
    <section className="goal-section" aria-label={text.receipts}>
      <header>
        <h2>{text.receipts}</h2>
      </header>
      <ShowMore items={receipts.toReversed()} first={5}>
        {(receipt) => <ReceiptRow key={receipt.id} receipt={receipt} />}
      </ShowMore>
    </section>
  );
}

function ReceiptRow({ receipt }: { receipt: ReceiptView }): ReactNode {
  const { capability, operation, status, reconciled, draft, attempt } = receipt;
  const [open, setOpen] = useState(false);
  const outcome = draft && !reconciled && status !== "unknown" ? stopReasons[draft.stop_reason] : statuses[status];
  return (
    <article className="evidence">
      <button type="button" className="list-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className={status === "unknown" ? "tone-needs-you" : ""}>{outcome}</span>
        {reconciled && <span className="meta">{text.reconciled}</span>}
        <span className="truncate spacer meta">{`${capability} › ${operation}`}</span>
        <span className="meta">{text.attempt(attempt)}</span>
        <ChevronRight />
      </button>
      {open && <Detail key={receipt.evidence} receipt={receipt} />}
    </article>
  );
}

/** What was sent is fetched only when the person asks to see it. */
function Detail({ receipt: { goal, id, extension, revision, at } }: { receipt: ReceiptView }): ReactNode {
  const { data, failure } = useEngineQuery("capability/receipt_detail", { goal, receipt: id });
  return (
    <div className="evidence-details receipt-details">
      <p className="meta">{[extension, shortRevision(revision), formatDateTime(at)].join(" · ")}</p>
      {failure ? <Problem failure={failure} /> : <pre className="gate-detail">{data}</pre>}
    </div>
  );
}
