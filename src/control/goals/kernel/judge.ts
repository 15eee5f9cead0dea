import type { AttemptOutcome, Standing } from "../../../protocol/goals.ts";
import { listed } from "./envelope.ts";
import type { Attempt, Claim } from "./records.ts";

export type Circumstances = {
  /** The script that gave the verdict did not exist before the work. */
  selfChecked: boolean;
  /** A later check will judge it. */
  covered: boolean;
  /** A call to the outside has opened a gate. */
  held: boolean;
  /** There is a draft in a window, which only the person can submit. */
  drafted: boolean;
};

/** `summary` is shown to the person and, after a failure, told to the model. */
export type Judgement = { outcome: AttemptOutcome; standing: Standing; summary: string };

/** A run of a check alone has no turn, and is judged as a claim that all is well. */
export function claimOf({ result }: Attempt): Claim {
  return result?.claim ?? { kind: "complete" };
}

export function judge(attempt: Attempt, circumstances: Circumstances): Judgement {
  const { tampered, strayed } = attempt;
  const claim = claimOf(attempt);
  if (tampered.length > 0)
    return failed("tampered", `Protected files were changed, and are restored: ${listed(tampered)}.`);
  if (strayed.length > 0) {
    return failed("out_of_scope", `Files outside the write scope were changed, and are restored: ${listed(strayed)}.`);
  }
  if (claim.kind === "interrupted") return failed("interrupted", "It was interrupted.");
  if (claim.kind === "failure") return failed("runtime_failed", `The runtime failed (${claim.failure.code}).`);

  const passed = attempt.checked?.status === "passed";
  if (circumstances.held || (attempt.result?.asks.length && !passed))
    return reported("asked", "The agent needs the person.");
  if (claim.kind === "plan") return reported("planned", `The agent planned ${claim.steps.length} todo(s).`);
  if (claim.kind === "unfinished") return failed("unfinished", claim.why);
  if (claim.kind !== "progress") return judgeCompletion(attempt, circumstances);
  return claim.changed
    ? reported("progress", "The agent reported progress, which no check has verified.")
    : failed("unfinished", "The agent reported progress but changed nothing.");
}

function judgeCompletion(attempt: Attempt, { selfChecked, covered, drafted }: Circumstances): Judgement {
  const { checked, turn, action, doubts = {} } = attempt;
  if (drafted && (checked?.status ?? "passed") === "passed") {
    return reported("review", "The agent has prepared a draft, and pressed no button. Look it over in its window.");
  }
  if (!checked) {
    if (!turn) return { outcome: "verified", standing: "verified", summary: "Every todo is done." };
    return covered
      ? reported("reported", "The agent says that it is done. A later check will decide.")
      : reported("review", "The agent says that it is done. There is no check, so it needs a review.");
  }
  const summary = `The check ${checked.ending}.`;
  if (checked.status === "broken") return failed("check_broken", summary);
  if (checked.status === "failed") return failed("check_failed", summary);
  const doubted = action === "poll" ? [] : Object.keys(doubts);
  const reasons = [
    selfChecked && "The check passed, but its script was written after the check was set.",
    doubted.length > 0 && `The check passed, but files that can decide it were added or changed: ${listed(doubted)}.`,
  ].filter(Boolean);
  if (reasons.length > 0) return reported("review", reasons.join(" "));
  return { outcome: "verified", standing: "verified", summary };
}

function failed(outcome: AttemptOutcome, summary: string): Judgement {
  return { outcome, standing: "failed", summary };
}

function reported(outcome: AttemptOutcome, summary: string): Judgement {
  return { outcome, standing: "reported", summary };
}
