import type { Comparison, PathChange } from "./changes.ts";
import type { Handover } from "./computer.ts";
import type { Budget, Deliver, Quota } from "./goal-drafts.ts";
import type { Network } from "./network.ts";
import type { ExecutionMode, RuntimeKind } from "./runtimes.ts";
import type { Text, Worded } from "./text.ts";
import type { Cost } from "./usage.ts";

/** What the agents may do unasked. Anything more becomes a gate. */
export type Grant = {
  /** By agent. */
  write_scopes: Record<string, string[]>;
  /** Whether commands and checks run in the system's sandbox. */
  sandbox: boolean;
  /** Only the sandbox can limit it. */
  network: Network;
  /** With a list of hosts: the registries that the person had configured, which it admits beside the public ones. */
  registries?: string[];
};

/** What a model is asked to do, and what needs none: the last checks with the delivery, and a monitor's check. */
export type Action = "plan" | "work" | "replan" | "verify" | "poll";

export type Hold =
  | "finished"
  | "stopped"
  | "gate"
  | "budget"
  | "provider_pause"
  /** A message from a connector has the next turn. */
  | "reply_due"
  | "throttled"
  /** All that is left waits for a monitor's next run. */
  | "monitor"
  /** The next todo waits for an attached agent to ask for it. */
  | "attached";

/**
 * Whether a goal runs now, and what. `resume` takes up an attempt that is already in the journal. `agent` is an
 * attached one.
 */
export type RunDecision =
  | { run: true; action: Action | "resume"; todo?: string; agent?: string }
  | { run: false; hold: Hold; wake_at?: number };

/** `ready` could go on, but nothing supervises it. `waiting` goes on by itself at `next.wake_at`. */
export type GoalState = "ready" | "running" | "waiting" | "needs_you" | "stopped" | "finished";

/** `reported` is only the agent's word, until a later check covers it. `scheduled` is a monitor. */
export type TodoStatus = "open" | "scheduled" | "blocked" | "review" | "reported" | "done";

/** Only `verified` and `reviewed` complete a todo. */
export type Standing = "verified" | "reviewed" | "reported" | "failed";

export type AttemptOutcome =
  | "verified"
  | "planned"
  | "progress"
  | "reported"
  | "review"
  | "asked"
  | "check_failed"
  | "check_broken"
  | "tampered"
  | "out_of_scope"
  /** Its changes could not be merged with those that landed meanwhile. */
  | "conflict"
  /** The goal's work was written to the folder, or to its branch. */
  | "delivered"
  | "kept_apart"
  | "unfinished"
  | "interrupted"
  | "runtime_failed";

/**
 * A yes to `stuck`, `check`, `fault` or `handover` tries again, and to `budget` adds as much again. A no to those stops
 * the goal. `outcome` asks whether a call to the outside took effect.
 */
export type GateKind =
  | "question"
  /** A yes starts its `steps` and accepts the checks still proposed for them. A no asks for another plan. */
  | "plan"
  | "approval"
  | "scope"
  /** A yes lets the agents change the protected files that it names. */
  | "protect"
  /** A yes adds its `host` to the grant's list. */
  | "network"
  | "review"
  | "stuck"
  | "check"
  | "fault"
  | "budget"
  | "outcome"
  | "handover"
  /** The work is checked, but the folder was not written. A yes applies it, and a no keeps it apart. */
  | "delivery";

// The views below hold no key, transcript, session handle, provider's words or path outside the workspace.

/** How a check ended on the files as they were before the goal. It has no `status` until it has run. */
export type CheckBefore = { line: string; status?: CheckRun["status"]; ending?: Worded };

/** Why a pass of the check `line` is no proof. */
export type Doubt = {
  kind:
    | "passed_before"
    /** It failed before the goal, but passed before this todo, which has no check of its own. */
    | "passed_earlier"
    /** A todo of the person's has no check of its own, and the goal's check does not need its work. */
    | "unchanged"
    /** It does not pass with the person's tests, or with those that an earlier todo left. */
    | "tests"
    | "earlier_tests"
    /** The person refused changes to these tests, and they are still changed. */
    | "sent_back"
    /** An assertion outside the tests was removed or changed. */
    | "assertions"
    /** A new module is named like a standard or installed one. */
    | "shadows"
    /** In place, a package that was installed has been changed. */
    | "installed"
    | "flaky"
    /** There is no run from before the work. */
    | "untried";
  line: string;
  paths?: string[];
  /** A changed file that was taken for a test, though it may be the product. */
  inferred?: string;
  /** The name of the one todo that it is about, whose files are then the `paths`. */
  todo?: string;
};

/** A check that passed. It proves the work `by` having failed before, or by new tests that fail on the old code. */
export type ProofView = {
  line: string;
  before?: CheckRun["status"];
  by?: "check" | "new_tests";
  /** The tests that the work added, changed or removed. */
  tests: string[];
  doubts: Doubt[];
};

export type GateView = {
  id: string;
  goal: string;
  kind: GateKind;
  /** Without one it holds up the whole goal. */
  todo?: string;
  /** The todos that one review at delivery is about, if there are several. */
  todos?: string[];
  /** For `plan`: the todos that it added. */
  steps?: string[];
  /** That todo's text. */
  subject?: string;
  /** For a `review`: why a check that passed is no proof. A yes adopts the tests as they are. */
  doubts?: Doubt[];
  /** For `network`: a name, or `name:port`. */
  host?: string;
  /** It is about a draft in a window, which is ready or has been handed over. */
  draft?: "ready" | Handover;
  text: string;
  /** `text` by its key. Absent when the words are the agent's own. */
  i18n?: Text;
  options?: string[];
  at: number;
};

export type TodoView = {
  id: string;
  text: string;
  status: TodoStatus | "running";
  priority: number;
  depends_on: string[];
  agent?: string;
  check?: string;
  /** The model's, which counts for nothing until the person accepts it. */
  proposed_check?: string;
  /** The todo that this is a step of, whose check covers it. */
  parent?: string;
  done_by?: "verified" | "reviewed";
  failures: number;
  /** When it was added or, if it is running, when the attempt began. */
  since?: number;
  monitor?: { every_minutes: number; expires_at?: number };
  due_at?: number;
};

export type AgentView = {
  id: string;
  mode: ExecutionMode;
  runtime: RuntimeKind;
  /** Absent until it is first started. */
  profile?: { name: string; model: string };
  /** The program that an attached agent lives in. `runtime` is then only what a rebinding would go back to. */
  host?: string;
  lifecycle: "unbound" | "ready" | "running" | "interrupted" | "stale" | "terminal";
};

export type GoalSummary = {
  id: string;
  objective: string;
  state: GoalState;
  next: RunDecision;
  progress: { done: number; total: number };
  attempts: number;
  slots_spent: number;
  budget: Budget;
  used: Budget;
  /** Of all its attempts. Absent unless the price of each model is known. */
  cost?: Cost;
  created_at: number;
  /** Absent until some of its work has left the lanes. */
  delivery?: Delivery;
};

/** Where a goal's work went last. Work that is `apart` or `undone` can still be applied. */
export type Delivery = {
  state: "applied" | "branch" | "apart" | "undone";
  at: number;
  /** For `undone`: how many of its turns were undone one by one, if that is how. */
  turns?: "some" | "all";
  /** The branch that holds the work, or the agents' own commits. */
  branch?: string;
};

export type GoalStatus = GoalSummary & {
  parallel: number;
  deliver: Deliver;
  setup?: string;
  /** Why it works in the folder itself. Absent if it works in lanes. */
  in_place?: Worded;
  /** Accepted work is waiting that the folder does not have. */
  undelivered: boolean;
  check?: string;
  check_minutes: number;
  /** The todos' checks, and then the goal's. At most the last 100. */
  before: CheckBefore[];
  protect: string[];
  tests: string[];
  quota: Quota & { spent: number };
  /** Absent until the person gives it. */
  grant?: Grant;
  agents: AgentView[];
  todos: TodoView[];
  gates: GateView[];
};

/** `unlisted` counts the files that a long list leaves out. */
export type ChangedFiles = { files: Pick<PathChange, "path" | "change">[]; unlisted: number };

export type EvidenceView = {
  /** Counts from 1 in each goal. */
  id: number;
  goal: string;
  todo?: string;
  agent?: string;
  /** Absent when no model was called. */
  attempt?: number;
  /** `chat` is a change that an agent made in a chat, outside any attempt. */
  outcome: AttemptOutcome | "accepted" | "rejected" | "undone" | "chat";
  standing: Standing;
  /** Longhaul's own words. */
  summary: string;
  /** `summary` by its key. */
  i18n?: Text;
  /** The ids of the receipts for what the attempt did outside Longhaul. */
  receipts?: string[];
  /** Absent when no model was called, and for an attached agent, whose changes are not recorded. */
  changed?: ChangedFiles;
  /** Of its check or, for the last attempt, of every check. */
  proof?: ProofView[];
  at: number;
};

/** A gate, and what came of it. `answer` is the person's own words. */
export type Exchange = {
  kind: GateKind;
  question: Worded;
  state: "open" | "approved" | "rejected" | "cancelled";
  answer?: string;
};

/** The owner's side of a piece of evidence. `session` and `turn_id` lead to the conversation and its diff. */
export type EvidenceDetail = {
  /** What the agent said of its work. */
  report?: string;
  check?: { line: string; output: string };
  /** What the person was asked then, or for a review's verdict what they were reviewing. */
  asked?: Exchange[];
  /** The folder that holds what a restore displaced. */
  displaced?: string;
  session?: string;
  turn_id?: string;
  /** The turn worked in a lane, so its diff comes from `goal/file` and not from the session's changes. */
  in_lane?: true;
};

/** A run of a check, or of `setup`. While it runs it has no `ended_at`, and if it was stopped no `status`. */
export type CheckRun = {
  kind: "check" | "setup";
  line: string;
  began_at: number;
  ended_at?: number;
  status?: "passed" | "failed" | "broken";
};

/** An attempt over time: its turn, its wait for other landings, and its own. One with no `agent` called no model. */
export type TimelineEntry = {
  /** Counts from 1 in each goal. */
  id: number;
  action: Action;
  agent?: string;
  todo?: string;
  attempt?: number;
  began_at: number;
  turn_ended_at?: number;
  landing_at?: number;
  checks: CheckRun[];
  ended_at?: number;
  outcome?: AttemptOutcome;
  /** It moved the tip. */
  landed: boolean;
  /** The id of its evidence, once it has ended. */
  evidence?: number;
};

/** A file of the goal's whole change. */
export type GoalFileDiff = PathChange & Comparison;

/** What applying or undoing a goal does to the folder. The files in `conflicts` stay as the person has them. */
export type FolderChange = { changed: PathChange[]; conflicts: string[] };

export type GoalNews =
  /** New, or changed in any way: read `goal/status` again if it is on show. */
  | { type: "goal"; goal: GoalSummary }
  | { type: "evidence"; evidence: EvidenceView }
  | { type: "goal_removed"; id: string };
