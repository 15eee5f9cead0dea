import { alwaysAsks, type ReasonCode, type Verdict } from "../../protocol/verdict.ts";

export const READ: Verdict = { class: "read" };

export function asks(code: ReasonCode, subject?: string): Verdict {
  return { class: "write", reason: subject === undefined ? { code } : { code, subject } };
}

export function blocks(code: ReasonCode, subject: string): Verdict {
  return { class: "blocked", reason: { code, subject } };
}

/** Whether "Allow this turn" would not be enough to run it. */
export function isGrave(verdict: Verdict): boolean {
  return gravity(verdict) >= 2;
}

/** The gravest of the verdicts; among equals, the first. */
export function gravest(verdicts: readonly Verdict[]): Verdict {
  return verdicts.reduce((worst, verdict) => (gravity(verdict) > gravity(worst) ? verdict : worst), READ);
}

function gravity(verdict: Verdict): number {
  if (verdict.class === "read") return 0;
  if (verdict.class === "blocked") return 3;
  return alwaysAsks(verdict.reason) ? 2 : 1;
}
