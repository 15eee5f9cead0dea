import type { AttemptOutcome, Doubt, Standing } from "../../protocol/index.ts";
import { DOUBTS, type Text, t } from "../../protocol/index.ts";
import { pathList } from "./prompt.ts";
import type { Attempt, Claim, Conclusion } from "./records.ts";

const MOST_REASONS = 10;

export type Circumstances = {
  /** A later check will judge it. */
  covered: boolean;
  /** A call to the outside has opened a gate. */
  held: boolean;
  /** There is a draft in a window, which only the person can submit. */
  drafted: boolean;
  /** It works in a lane, so its review can wait for the delivery. */
  inLane: boolean;
};

/** `summary` is shown to the person and, after a failure, told to the model. */
export type Judgement = { outcome: AttemptOutcome; standing: Standing; summary: Text };

/** A run of a check alone has no turn, and is judged as a claim that all is well. */
export function claimOf({ result }: Attempt): Claim {
  return result?.claim ?? { kind: "complete" };
}

export function judge(attempt: Attempt, circumstances: Circumstances): Judgement {
  const judgement = verdictOn(attempt, circumstances);
  const paths = attempt.undiscarded;
  return paths
    ? { ...judgement, summary: [judgement.summary, t("evidence.undiscarded", { paths: pathList(paths) })] }
    : judgement;
}

function verdictOn(attempt: Attempt, circumstances: Circumstances): Judgement {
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
  if (attempt.conflict) return failed("conflict", conflictOf(attempt.conflict));
  if (attempt.conclusion) return concluded(attempt, attempt.conclusion);
  if (claim.kind === "plan") return reported("planned", t("evidence.planned", { count: claim.steps.length }));
  if (claim.kind === "unfinished") return failed("unfinished", claim.why);
  if (claim.kind !== "progress") return judgeCompletion(attempt, circumstances);
  return claim.changed
    ? reported("progress", t("evidence.progress"))
    : failed("unfinished", t("evidence.nothing_changed"));
}

function judgeCompletion(attempt: Attempt, { covered, drafted, inLane }: Circumstances): Judgement {
  const { checked, turn, proofs } = attempt;
  if (drafted && (checked?.status ?? "passed") === "passed") {
    return reported("review", t("evidence.drafted"));
  }
  if (!checked) {
    if (!turn) return { outcome: "verified", standing: "verified", summary: t("evidence.all_done") };
    if (covered) return reported("reported", t("evidence.reported"));
    return reported(inLane ? "reported" : "review", t("evidence.needs_review"));
  }
  const ended = t("check.ended", { cause: checked.ending });
  const summary =
    checked.line === undefined || checked.line === attempt.check ? ended : [ended, otherCheck(attempt, checked.line)];
  if (checked.status === "broken") return failed("check_broken", summary);
  if (checked.status === "failed") return failed("check_failed", summary);
  const reasons = reasonsToReview(attempt);
  if (reasons.length > 0) return reported(inLane ? "reported" : "review", reasons);
  const { by, before } = proofs?.find(({ line }) => line === checked.line) ?? {};
  return {
    outcome: "verified",
    standing: "verified",
    summary: by && before ? [summary, t(by === "check" ? "proof.check" : "proof.new_tests")] : summary,
  };
}

/** Each once, though several checks or todos may share it. */
export function doubtsOf({ proofs = [] }: Attempt): Doubt[] {
  const all = proofs.flatMap(({ doubts }) => doubts);
  return [
    ...new Map(
      all.map((doubt) => [JSON.stringify([doubt.kind, doubt.todo ?? doubt.paths ?? doubt.line]), doubt]),
    ).values(),
  ];
}

/** Why a pass is no proof. */
function reasonsToReview(attempt: Attempt): Text[] {
  return doubtsOf(attempt)
    .slice(0, MOST_REASONS)
    .flatMap(({ kind, line, todo = "", paths = [], inferred }) => [
      t(DOUBTS[kind], { line, todo, paths: pathList(paths) }),
      ...(inferred ? [t("doubt.inferred", { path: inferred })] : []),
    ]);
}

function otherCheck({ turn }: Attempt, line: string): Text {
  return t(turn ? "check.broke_goal" : "check.no_longer", { line });
}

function conflictOf({ paths, todos, unresolved }: NonNullable<Attempt["conflict"]>): Text {
  if (unresolved) return t("evidence.unresolved", { paths: pathList(paths) });
  const others = todos.length > 0 ? pathList(todos) : t("evidence.other_work");
  return t("evidence.conflict", { paths: pathList(paths), others });
}

function concluded(attempt: Attempt, conclusion: Conclusion): Judgement {
  if (conclusion.kind === "held") return { outcome: "asked", standing: "verified", summary: conclusion.text };
  if (conclusion.kind !== "review")
    return { outcome: conclusion.kind, standing: "verified", summary: conclusion.summary };
  const reasons = reasonsToReview(attempt);
  return reported("review", reasons.length > 0 ? reasons : t("evidence.needs_review"));
}

function failed(outcome: AttemptOutcome, summary: Text): Judgement {
  return { outcome, standing: "failed", summary };
}

function reported(outcome: AttemptOutcome, summary: Text): Judgement {
  return { outcome, standing: "reported", summary };
}
