import type { AttemptOutcome, Standing } from "../../protocol/index.ts";
import { type Text, t } from "../../protocol/index.ts";
import { pathList } from "./prompt.ts";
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
export type Judgement = { outcome: AttemptOutcome; standing: Standing; summary: Text };

/** A run of a check alone has no turn, and is judged as a claim that all is well. */
export function claimOf({ result }: Attempt): Claim {
  return result?.claim ?? { kind: "complete" };
}

export function judge(attempt: Attempt, circumstances: Circumstances): Judgement {
  const { tampered, strayed } = attempt;
  const claim = claimOf(attempt);
  if (tampered.length > 0) return failed("tampered", t("evidence.tampered", { paths: pathList(tampered) }));
  if (strayed.length > 0) {
    return failed("out_of_scope", t("evidence.out_of_scope", { paths: pathList(strayed) }));
  }
  if (claim.kind === "interrupted") return failed("interrupted", t("evidence.interrupted"));
  if (claim.kind === "failure")
    return failed("runtime_failed", t("evidence.runtime_failed", { code: claim.failure.code }));

  const passed = attempt.checked?.status === "passed";
  const waits = attempt.result?.asks.some(({ essential }) => essential || !passed);
  if (circumstances.held || waits) return reported("asked", t("evidence.asked"));
  if (claim.kind === "plan") return reported("planned", t("evidence.planned", { count: claim.steps.length }));
  if (claim.kind === "unfinished") return failed("unfinished", claim.why);
  if (claim.kind !== "progress") return judgeCompletion(attempt, circumstances);
  return claim.changed
    ? reported("progress", t("evidence.progress"))
    : failed("unfinished", t("evidence.nothing_changed"));
}

function judgeCompletion(attempt: Attempt, { selfChecked, covered, drafted }: Circumstances): Judgement {
  const { checked, turn, action, doubts = {} } = attempt;
  if (drafted && (checked?.status ?? "passed") === "passed") {
    return reported("review", t("evidence.drafted"));
  }
  if (!checked) {
    if (!turn) return { outcome: "verified", standing: "verified", summary: t("evidence.all_done") };
    return covered ? reported("reported", t("evidence.reported")) : reported("review", t("evidence.needs_review"));
  }
  const summary = t("check.ended", { cause: checked.ending });
  if (checked.status === "broken") return failed("check_broken", summary);
  if (checked.status === "failed") return failed("check_failed", summary);
  const doubted = action === "poll" ? [] : Object.keys(doubts);
  const reasons: Text[] = [];
  if (selfChecked) reasons.push(t("check.own_script"));
  if (doubted.length > 0) reasons.push(t("check.doubted", { paths: pathList(doubted) }));
  if (reasons.length > 0) return reported("review", reasons);
  return { outcome: "verified", standing: "verified", summary };
}

function failed(outcome: AttemptOutcome, summary: Text): Judgement {
  return { outcome, standing: "failed", summary };
}

function reported(outcome: AttemptOutcome, summary: Text): Judgement {
  return { outcome, standing: "reported", summary };
}
