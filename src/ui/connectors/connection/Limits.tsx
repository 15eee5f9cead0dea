import type { ReactNode } from "react";
import { HIGHEST, type Policy } from "../../../protocol/index.ts";
import { Field, Input } from "../../kit/Field.tsx";
import { parseCount } from "../../settings/numbers.ts";
import { limitHints, limits, text } from "./policy-strings.ts";

type Limit = keyof typeof HIGHEST;

export type TypedLimits = Partial<Record<Limit, string>>;

const LIMITS = Object.keys(HIGHEST) as Limit[];

function countFor(limit: Limit, typed: string): number | undefined {
  const count = parseCount(typed);
  return count && count <= HIGHEST[limit] ? count : undefined;
}

/** The typed limits as numbers, or undefined if any is out of range or no number. */
export function limitsIn(typed: TypedLimits): Partial<Policy> | undefined {
  const counts = Object.entries(typed).map(([limit, digits]) => [limit, countFor(limit as Limit, digits)]);
  return counts.every(([, count]) => count) ? Object.fromEntries(counts) : undefined;
}

type LimitsProps = { policy: Policy; typed: TypedLimits; isAttached: boolean; onChange(typed: TypedLimits): void };

export function Limits({ policy, typed, isAttached, onChange }: LimitsProps): ReactNode {
  function fieldFor(limit: Limit): ReactNode {
    const digits = typed[limit];
    const error = digits === undefined || countFor(limit, digits) ? undefined : text.upTo(HIGHEST[limit]);
    return (
      <Field key={limit} label={limits[limit]} hint={limitHints[limit]} error={error}>
        <Input
          inputMode="numeric"
          value={digits ?? policy[limit]}
          onChange={({ target }) => onChange({ ...typed, [limit]: target.value })}
        />
      </Field>
    );
  }

  const shown = LIMITS.filter((limit) => isAttached || limit !== "daily_limit");
  return (
    <section aria-label={text.limits}>
      <h4>{text.limits}</h4>
      <div className="settings-rows lark-settings">{shown.map(fieldFor)}</div>
    </section>
  );
}
