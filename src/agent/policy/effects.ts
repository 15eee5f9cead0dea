import { alwaysAsks, type Effect, type ReasonCode } from "../../protocol/policy.ts";

export const READ: Effect = { class: "read" };

export function asks(code: ReasonCode, subject?: string): Effect {
  return { class: "write", reason: subject === undefined ? { code } : { code, subject } };
}

export function blocks(code: ReasonCode, subject: string): Effect {
  return { class: "blocked", reason: { code, subject } };
}

/** Whether "Allow this turn" would not be enough to run it. */
export function isGrave(verdict: Effect): boolean {
  return gravity(verdict) >= 2;
}

/** The gravest of the verdicts; among equals, the first. */
export function gravest(verdicts: readonly Effect[]): Effect {
  return verdicts.reduce((worst, verdict) => (gravity(verdict) > gravity(worst) ? verdict : worst), READ);
}

function gravity(verdict: Effect): number {
  if (verdict.class === "read") return 0;
  if (verdict.class === "blocked") return 3;
  return alwaysAsks(verdict.reason) ? 2 : 1;
}
