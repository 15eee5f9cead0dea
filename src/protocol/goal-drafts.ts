// What a person or an agent may write of a goal: its file, its todos and a report.
import * as z from "zod";
import { saying } from "./issues.ts";
import { networkSchema } from "./network.ts";
import { type RuntimeKind, runtimeKind } from "./runtimes.ts";
import { t } from "./text.ts";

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
