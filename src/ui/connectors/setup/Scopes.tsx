import { Check, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { AppView, Requirement } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { Button } from "../../kit/Button.tsx";
import { LarkProblem } from "../LarkProblem.tsx";
import { capabilities, text } from "./strings.ts";

/** The app's permissions. Missing ones are listed with a link to Lark's console, and granted ones are folded. */
export function Scopes({ app: { id, requirements } }: { app: AppView }): ReactNode {
  const { busy, failure, run } = useAction();
  const lacking = requirements.filter(({ granted }) => !granted);
  const granted = requirements.filter(({ granted }) => granted);
  return (
    <section className="lark-box" aria-label={text.scopes}>
      <header className="lark-row">
        <h4>{text.scopes}</h4>
        <span className="meta spacer" role="status">
          {text.grantedCount(granted.length, requirements.length)}
        </span>
        <Button icon={RefreshCw} aria-busy={busy} onClick={() => run(() => api["lark/check"]({ app: id }))}>
          {text.checkAgain}
        </Button>
      </header>
      <LarkProblem failure={failure} />
      {lacking.length > 0 && (
        <>
          <p className="lark-lead">{text.repair}</p>
          <ul className="lark-list">{lacking.map(rowOf)}</ul>
        </>
      )}
      {granted.length > 0 && (
        <details className="lark-fold">
          <summary>{text.canDo}</summary>
          <ul className="lark-list">{granted.map(rowOf)}</ul>
        </details>
      )}
    </section>
  );
}

function rowOf({ capability, granted, missing, repair_url }: Requirement): ReactNode {
  const name = capabilities[capability];
  return (
    <li key={capability} className="lark-row">
      <div className="spacer">
        <p>{name}</p>
        {!granted && <code className="tone-needs-you">{missing.join(", ")}</code>}
      </div>
      {granted ? (
        <Check />
      ) : (
        <a href={repair_url} target="_blank" rel="noreferrer" aria-description={name}>
          {text.addScope}
        </a>
      )}
    </li>
  );
}
