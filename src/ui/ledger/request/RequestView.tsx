import { ShieldAlert, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { RequestView as Request } from "../../../protocol/index.ts";
import { Problem } from "../../kit/Problem.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { Fields, RawJson } from "../Fields.tsx";
import { useViewer } from "../place.ts";
import { text as ledgerText } from "../strings.ts";
import { Changes } from "./Changes.tsx";
import { Makeup } from "./Makeup.tsx";
import { Omissions } from "./Omissions.tsx";
import { text } from "./strings.ts";
import { Whole } from "./Whole.tsx";
import "./request.css";

/** What the model was given, for a reader who has never seen the ledger's format. */
export function RequestView({ id }: { id: string }): ReactNode {
  const { session, thread } = useViewer();
  const { data: request, failure } = useEngineQuery("ledger/request", { session, thread, id });
  if (failure) return <Problem failure={failure} />;
  if (!request) return null;
  const { record, body } = request;
  const { request_id, turn_id, through, sha256 } = record;

  return (
    <div className="request">
      <section>
        <Proof request={request} />
        <Makeup request={request} />
      </section>
      <Changes request={request} />
      <Omissions request={request} />
      <Whole request={request} />
      <section aria-label={ledgerText.rawJson}>
        <h3>{ledgerText.rawJson}</h3>
        {body && <RawJson label={text.body} json={body} searched={false} />}
        <RawJson label={text.record} json={JSON.stringify(record)} />
        <Fields value={{ request_id, turn_id, through, sha256 }} />
      </section>
    </div>
  );
}

function Proof({ request }: { request: Request }): ReactNode {
  const checks = request.body !== undefined;
  const tone = checks ? "tone-verified" : "tone-failed";
  return (
    <div className="request-proof">
      {checks ? <ShieldCheck className={tone} /> : <ShieldAlert className={tone} />}
      <p>
        <strong className={tone}>{checks ? text.verified : text.unverified}</strong>
        {checks ? text.verifiedWhy : text.unverifiedWhy}
      </p>
    </div>
  );
}
