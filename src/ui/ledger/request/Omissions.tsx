import { Scissors, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { CutRule, RequestView } from "../../../protocol/index.ts";
import { ShowMore } from "../Fold.tsx";
import { IdLink } from "../IdLink.tsx";
import { ruleNames, ruleReasons, text } from "./strings.ts";

const MENDING: CutRule[] = ["repair", "other_model", "open_tasks", "cut_warning", "reasoning_notes"];

/** Each rule that made the request differ from the conversation, with the messages that it touched. */
export function Omissions({ request }: { request: RequestView }): ReactNode {
  const rules = [...new Set([...request.left_out, ...request.parts].flatMap(({ rule }) => rule ?? []))];
  const nothing = request.body === undefined ? text.nothingRecorded : text.nothingLeftOut;
  return (
    <section aria-label={text.omissions}>
      <h3>{text.omissions}</h3>
      <p>{rules.length === 0 ? nothing : text.stillOnDisk}</p>
      {rules.map((rule) => (
        <RuleNote key={rule} rule={rule} request={request} />
      ))}
    </section>
  );
}

function RuleNote({ rule, request }: { rule: CutRule; request: RequestView }): ReactNode {
  const spans = request.left_out.filter((span) => span.rule === rule);
  const changed = request.parts.flatMap((part) => (part.rule === rule && part.id ? [part.id] : []));
  return (
    <div className="request-rule">
      {MENDING.includes(rule) ? <Wrench /> : <Scissors />}
      <div>
        <div className="request-heading">
          <h4>{ruleNames[rule]}</h4>
          <code>{rule}</code>
        </div>
        <p>{ruleReasons[rule]}</p>
        <div className="request-ids">
          {spans.length > 0 && <span className="meta">{text.leftOut}</span>}
          <ShowMore first={6}>
            {spans.map(({ from, to }) => (
              <Span key={from} from={from} to={to} />
            ))}
          </ShowMore>
          {changed.length > 0 && <span className="meta">{text.changed}</span>}
          <ShowMore first={8}>
            {changed.map((id) => (
              <IdLink key={id} id={id} />
            ))}
          </ShowMore>
        </div>
      </div>
    </div>
  );
}

function Span({ from, to }: { from: string; to: string }): ReactNode {
  if (from === to) return <IdLink id={from} />;
  return (
    <span>
      <IdLink id={from} />–<IdLink id={to} />
    </span>
  );
}
