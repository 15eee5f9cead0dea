import type { ReactNode } from "react";
import { type Rule, ruleText } from "../../protocol/index.ts";
import { Literal } from "../kit/Literal.tsx";
import "./permissions.css";

/** Whole and literal, however long: the person judges it by eye. */
export function RuleText({ rule }: { rule: Rule }): ReactNode {
  return (
    <code className="rule">
      <Literal>{ruleText(rule)}</Literal>
    </code>
  );
}

export function RuleTexts({ rules }: { rules: Rule[] }): ReactNode {
  return (
    <span className="rules">
      {rules.map((rule) => (
        <RuleText key={ruleText(rule)} rule={rule} />
      ))}
    </span>
  );
}
