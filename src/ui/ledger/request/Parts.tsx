import type { ReactNode } from "react";
import type { RequestPart } from "../../../protocol/index.ts";
import { modelMessageOf } from "../../../protocol/index.ts";
import { formatCompact } from "../../i18n/format.ts";
import { Fold, ShowMore } from "../Fold.tsx";
import { IdLink } from "../IdLink.tsx";
import { MessageText } from "../MessageText.tsx";
import { blocksSummary } from "../summary.ts";
import { ruleNames, text } from "./strings.ts";

/** Messages in the form in which they were sent, a line each. */
export function Parts({ parts, first }: { parts: RequestPart[]; first: number }): ReactNode {
  return (
    <ShowMore first={first}>
      {parts.map((part, index) => (
        <Part key={part.id ?? index} part={part} />
      ))}
    </ShowMore>
  );
}

function Part({ part: { id, rule, message } }: { part: RequestPart }): ReactNode {
  const sent = modelMessageOf(message);
  const { kind, gist, chars } = blocksSummary(sent);
  const label = (
    <>
      <span className="ledger-kind">{kind}</span>
      <span className="ledger-gist truncate">{gist}</span>
      {rule && (
        <span className="request-tag" title={ruleNames[rule]}>
          {id ? text.changed : text.inserted}
        </span>
      )}
      <span className="ledger-size meta">{formatCompact(chars)}</span>
    </>
  );
  return (
    <Fold label={label} aside={<span className="request-part-id">{id && <IdLink id={id} />}</span>}>
      <MessageText blocks={sent.blocks} />
    </Fold>
  );
}
