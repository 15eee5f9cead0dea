import * as z from "zod";
import type { PathChange } from "./changes.ts";
import type { Handover } from "./computer.ts";
import { saying } from "./issues.ts";
import { type Network, networkSchema } from "./network.ts";
import { type ExecutionMode, type RuntimeKind, runtimeKind } from "./runtimes.ts";
import { type Text, t, type Worded } from "./text.ts";
import type { Cost } from "./usage.ts";

const MOST_AGENTS = 20;
const MINUTES_IN_A_YEAR = 366 * 24 * 60;

// JSON reads the Windows paths "tests\run.js" and ".\test.ps1" without complaint, as holding control characters.
const LOST_BACKSLASH = saying(t("input.lost_backslash"));
const LOST_BACKSLASH_IN_LINE = /[\0\b\f]|\r(?!\n)|[\w.]\t\w/;

const filePath = z
  .string()
  .min(1)
  .refine((path) => !/\p{Cc}/u.test(path), LOST_BACKSLASH);

export const prose = z.string().trim().min(1).max(20_000);
export const checkLine = prose.refine((line) => !LOST_BACKSLASH_IN_LINE.test(line), LOST_BACKSLASH);
export const checkMinutes = z.number().positive().max(1440);
export const shortName = z
  .string()
  .max(100)
  .refine((name) => /^[\p{L}\p{N}_][\p{L}\p{N}_. -]*$/u.test(name), saying(t("input.short_name")));
/** 0 goes first. */
export const priority = z.int().min(0).max(4);
export const minutes = z.number().positive().max(MINUTES_IN_A_YEAR);

/** Relative to the workspace, with forward slashes however it was written. */
const innerPath = filePath
  .trim()
  .min(1)
  .transform((path) => path.replaceAll("\\", "/").replace(/^(!?)(\.\/)+(?=.)|(?<=.)\/+$/g, "$1"))
  .refine((path) => !/^!?(\/|[a-z]:)|(^!?|\/)\.\.(\/|$)/i.test(path), saying(t("input.inner_path")));

/** Files and folders. "." is the whole workspace. */
export const writeScope = z
  .array(
    innerPath
      .transform((path) => path.replace(/(^|\/)\*\*(\/\*)?$/, "") || ".")
      .refine((path) => !/^!|\*/.test(path), saying(t("input.write_scope"))),
  )
  .min(1);

/** Globs. One that starts with "!" lifts the protection from what it matches. */
export const protectedGlobs = z.array(innerPath).max(200);

/** A goal's `tests`, unless the person lists others. */
export const DEFAULT_TESTS = [
  "{test,tests,spec,specs,e2e,qa,testing,testdata,fixtures,mocks,golden,__tests__,__mocks__,__snapshots__}",
  "*[._-]{test,tests,spec}{,.*}",
  "test{[._-],s.,util,helper}*",
  "{helpers,harness,expected,support}{.*,/**}",
];

/** How many agents work at once. */
export const parallel = z.int().min(1).max(MOST_AGENTS);

/** `review` asks before it writes to the folder. `branch` leaves the folder alone, and writes a commit for each todo. */
export const deliver = z.enum(["apply", "review", "branch"]);

/** The answers to a `delivery` gate. `wait` stops the goal, and starting it again tries the delivery again. */
export const deliveryChoice = z.enum(["apply", "keep_apart", "wait"]);

export const todoDraft = z.strictObject({
  id: shortName.optional(),
  text: prose,
  check: checkLine.optional(),
  depends_on: z.array(z.string()).default([]),
  priority: priority.default(2),
  /** Only this agent may take it. */
  agent: shortName.optional(),
  /** Makes it a monitor: its check runs this often, and each failure becomes a todo. */
  every_minutes: minutes.optional(),
  /** When a monitor is done. Without it, it runs until it is removed. */
  for_minutes: minutes.optional(),
});

export const budgetChange = z.strictObject({
  attempts: z.int().positive().optional(),
  tokens: z.int().positive().optional(),
  minutes: minutes.optional(),
  /** Money, in the currency of the model's price. Null for no limit. */
  cost: z.number().positive().max(1e9).nullish(),
});

const slots = z.int().positive();
const windowHours = z.number().positive().max(8784);

/** At most `slots` accepted attempts in any `window_hours`. */
const quota = z.strictObject({ slots: slots.default(1440), window_hours: windowHours.default(24) });
export const quotaChange = z.strictObject({ slots, window_hours: windowHours }).partial();

const agentDraft = z.preprocess(
  (agent: string | { id: string; write_scope?: string[]; runtime?: RuntimeKind }) =>
    typeof agent === "string" ? { id: agent } : agent,
  z.strictObject({ id: shortName, write_scope: writeScope.default(["."]), runtime: runtimeKind.optional() }),
);

/** A goal file, and the window's form. */
export const goalDraft = z.strictObject({
  objective: prose,
  workspace: filePath,
  runtime: runtimeKind.default("builtin"),
  agents: z.array(agentDraft).min(1).max(MOST_AGENTS).prefault(["main"]),
  /** By default, as many as are named. */
  parallel: parallel.optional(),
  /** False to work in the folder itself. */
  isolate: z.boolean().default(true),
  /** The line that installs dependencies. By default one is proposed from the lockfile. */
  setup: checkLine.optional(),
  deliver: deliver.default("apply"),
  network: networkSchema.optional(),
  check: checkLine.optional(),
  check_minutes: checkMinutes.default(10),
  protect: protectedGlobs.default([]),
  /** The agent may change them, but the check must then pass with the person's too. */
  tests: protectedGlobs.optional(),
  todos: z.array(todoDraft).max(100_000).default([]),
  budget: budgetChange.default({}),
  quota: quota.prefault({}),
});

const step = z.object({
  text: z.string().trim().min(1).max(2000),
  check: checkLine
    .optional()
    .describe("A shell line that exits with 0 only if the step is done. The user must accept it."),
  after: z
    .array(z.int().positive())
    .optional()
    .describe("The earlier steps that it needs, counted from 1; [] for none. By default, the step before."),
});

/** How an agent ends a turn with its todo not done. */
export const agentReport = z
  .object({
    status: z.enum(["progress", "plan", "question"]),
    text: z.string().trim().min(1).max(4000).describe("What is done and what is next; why this plan; or the question."),
    steps: z.array(step).max(50).optional().describe("For a plan, in order. Each must stand alone and fit one turn."),
  })
  .refine(({ status, steps }) => status !== "plan" || steps?.length, "A plan needs steps")
  .refine(
    ({ steps = [] }) => steps.every(({ after = [] }, index) => after.every((number) => number <= index)),
    "A step can come only after earlier steps",
  );

export type AgentReport = z.infer<typeof agentReport>;

export type GoalDraft = z.infer<typeof goalDraft>;
export type TodoDraft = z.infer<typeof todoDraft>;
export type Deliver = z.infer<typeof deliver>;
export type DeliveryChoice = z.infer<typeof deliveryChoice>;
export type Quota = z.infer<typeof quota>;
export type BudgetChange = z.infer<typeof budgetChange>;
export type Budget = { attempts: number; tokens: number; minutes: number; cost?: number };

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
    /** It does not pass with the person's tests, or with those that an earlier todo left. */
    | "tests"
    | "earlier_tests"
    /** The person refused changes to these tests, and they are still changed. */
    | "sent_back"
    /** An assertion outside the tests was removed or changed. */
    | "assertions"
    /** A new module is named like a standard one. */
    | "shadows"
    | "flaky"
    /** There is no run from before the work. */
    | "untried";
  line: string;
  paths?: string[];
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
  outcome: AttemptOutcome | "accepted" | "rejected" | "undone";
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

/** A file of the goal's whole change. `diff` is absent for what has no lines to show. */
export type GoalFileDiff = PathChange & { diff?: string; added: number; removed: number };

/** What applying or undoing a goal does to the folder. The files in `conflicts` stay as the person has them. */
export type FolderChange = { changed: PathChange[]; conflicts: string[] };

export type GoalNews =
  /** New, or changed in any way: read `goal/status` again if it is on show. */
  | { type: "goal"; goal: GoalSummary }
  | { type: "evidence"; evidence: EvidenceView }
  | { type: "goal_removed"; id: string };
