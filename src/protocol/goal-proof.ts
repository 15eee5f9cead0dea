import type { CheckRun, Doubt, EvidenceView, GoalStatus, ProofView } from "./goals.ts";
import { type Text, t } from "./text.ts";

/** One check, before the work and with it. It `proves` the work only if it passed and nothing is in doubt. */
export type CheckStory = { line: string; before?: CheckRun["status"]; proves: boolean; passes: boolean; story: Text[] };

/** What a goal's evidence comes to. `tests` is absent until a check has passed with the work. */
export type GoalProof = { verdict: Text; checks: CheckStory[]; tests?: string[] };

const PATHS_IN_A_DOUBT = 10;
const BEFORE = {
  failed: "report.before_failed",
  broken: "report.before_broken",
  passed: "report.before_passed",
} as const;

export const DOUBTS = {
  passed_before: "doubt.passed_before",
  passed_earlier: "doubt.passed_earlier",
  unchanged: "doubt.unchanged",
  installed: "doubt.installed",
  tests: "doubt.tests",
  earlier_tests: "doubt.earlier_tests",
  sent_back: "doubt.sent_back",
  assertions: "doubt.assertions",
  shadows: "doubt.shadows",
  flaky: "doubt.flaky",
  untried: "doubt.untried",
} as const;

export function proofOf(status: GoalStatus, evidence: EvidenceView[]): GoalProof {
  const passes = lastPasses(evidence);
  const checks = status.before.map(({ line, status: before }) => storyOf(line, before, passes.get(line)));
  const standing = checks.flatMap(({ line }) => passes.get(line) ?? []);
  const tests = standing.length > 0 ? [...new Set(standing.flatMap((pass) => pass.tests))].sort() : undefined;
  return { verdict: verdictOf(status), checks, tests };
}

function lastPasses(evidence: EvidenceView[]): Map<string, ProofView> {
  const passes = new Map<string, ProofView>();
  // A yes clears a doubt for the later runs, but the reader must still hear of it.
  const accepted = new Map<string, Doubt[]>();
  for (const { todo, outcome, standing, proof = [] } of evidence) {
    // Once the last checks have failed, what passed earlier says nothing of the work as it is.
    if (!todo && (outcome === "check_failed" || outcome === "check_broken")) passes.clear();
    if (outcome === "accepted") for (const { line, doubts } of passes.values()) accepted.set(line, doubts);
    // A check's last run only guards what its todo proved.
    for (const pass of standing === "failed" ? [] : proof) {
      const doubts = pass.doubts.length > 0 ? pass.doubts : (accepted.get(pass.line) ?? []);
      passes.set(pass.line, { ...pass, doubts, by: pass.by ?? passes.get(pass.line)?.by });
    }
  }
  return passes;
}

function storyOf(line: string, first: CheckRun["status"] | undefined, pass: ProofView | undefined): CheckStory {
  const before = pass?.before ?? first;
  const doubts = (pass?.doubts ?? []).map(({ kind, line, todo = "", paths = [] }) => {
    const named = paths.slice(0, PATHS_IN_A_DOUBT).join(", ");
    const count = paths.length - PATHS_IN_A_DOUBT;
    return t(DOUBTS[kind], { line, todo, paths: count > 0 ? t("goal.more_paths", { first: named, count }) : named });
  });
  const proves = pass?.by !== undefined && doubts.length === 0;
  const story = [
    ...(before ? [t(BEFORE[before])] : []),
    t(pass ? "report.passes" : "report.no_pass"),
    ...(proves && pass?.by === "new_tests" ? [t("proof.new_tests")] : []),
    ...doubts,
  ];
  return { line, before, proves, passes: pass !== undefined, story };
}

function verdictOf({ state, delivery, progress, todos }: GoalStatus): Text {
  if (delivery?.state === "undone") return t("report.undone");
  if (state !== "finished") return t("report.unfinished", progress);
  const count = todos.filter(({ done_by }) => done_by === "reviewed").length;
  return count > 0 ? t("report.reviewed", { count, total: progress.total }) : t("report.verified");
}
