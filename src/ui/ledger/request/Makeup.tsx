import type { ReactNode } from "react";
import type { RequestPart, RequestView } from "../../../protocol/index.ts";
import { modelMessageOf } from "../../../protocol/index.ts";
import { formatCompact } from "../../i18n/format.ts";
import { text as ledgerText } from "../strings.ts";
import { blocksSummary } from "../summary.ts";
import { shares } from "./strings.ts";

function charsOf(parts: RequestPart[]): number {
  return parts.reduce((sum, { message }) => sum + blocksSummary(modelMessageOf(message)).chars, 0);
}

/** Where the request's characters go, as one bar. */
export function Makeup({ request: { frame, parts } }: { request: RequestView }): ReactNode {
  const untouched = parts.filter(({ rule }) => !rule);
  const all = [
    { share: "frame", chars: frame ? frame.system.length + JSON.stringify(frame.tools).length : 0 },
    { share: "altered", chars: charsOf(parts.filter(({ rule }) => rule)) },
    { share: "earlier", chars: charsOf(untouched.filter(({ is_new }) => !is_new)) },
    { share: "fresh", chars: charsOf(untouched.filter(({ is_new }) => is_new)) },
  ] as const;
  const present = all.filter(({ chars }) => chars > 0);

  return (
    <div className="request-makeup">
      <div className="request-bar">
        {present.map(({ share, chars }) => (
          <span key={share} className={`request-${share}`} style={{ flexGrow: chars }} />
        ))}
      </div>
      <ul className="meta">
        {present.map(({ share, chars }) => (
          <li key={share} title={ledgerText.characters(chars)}>
            <span className={`request-swatch request-${share}`} />
            {shares[share]} <b>{formatCompact(chars)}</b>
          </li>
        ))}
        <li>{shares.unit}</li>
      </ul>
    </div>
  );
}
