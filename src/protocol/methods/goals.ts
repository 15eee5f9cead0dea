import * as z from "zod";
import type { PathChange } from "../changes.ts";
import { profileSchema } from "../config.ts";
import type { AskedCall } from "../events.ts";
import {
  budgetChange,
  checkLine,
  checkMinutes,
  type Deliver,
  deliver,
  deliveryChoice,
  goalDraft,
  minutes,
  parallel,
  priority,
  prose,
  protectedGlobs,
  quotaChange,
  todoDraft,
  writeScope,
} from "../goal-drafts.ts";
import type {
  EvidenceDetail,
  EvidenceView,
  FolderChange,
  GoalFileDiff,
  GoalStatus,
  GoalSummary,
  Grant,
  TimelineEntry,
} from "../goals.ts";
import { networkSchema } from "../network.ts";
import type { Rule } from "../policy.ts";
import { type AddOn, MANAGED_KINDS, type RuntimeView, runtimeKind } from "../runtimes.ts";
import type { Worded } from "../text.ts";
import { session, takes } from "./method.ts";

const goal = z.string().min(1);
const todo = z.string().min(1);
const gate = z.string().min(1);
/** May be left out when the goal has only one. */
const agent = z.string().min(1).optional();

export const goalMethods = {
  /** Only `objective` and `workspace` are needed. It does not start. */
  "goal/create": takes(goalDraft.shape).gives<{ id: string }>(),
  /** A goal in the session's workspace, whose todos are the session's open tasks in their order. */
  "goal/from_session": takes({
    session,
    objective: prose,
    check: checkLine.optional(),
    parallel: parallel.optional(),
  }).gives<{ id: string }>(),
  /** The line that runs the tests of the project in that folder, going by its files. */
  "goal/propose_check": takes({ workspace: z.string().min(1) }).gives<{ check?: string }>(),
  /** The unfinished goal whose agent works in that session. */
  "goal/of_session": takes({ session }).gives<GoalSummary | null>(),
  /** Newest first. */
  "goal/list": takes({}).gives<GoalSummary[]>(),
  /** The board, gates, agents, quota, budget and next action. */
  "goal/status": takes({ goal }).gives<GoalStatus>(),
  /** What to show before launch. `protected` is all that is, the person's `protect` included, and `missing` names no file. */
  "goal/terms": takes({ goal }).gives<{
    workspace: string;
    grant: Grant;
    given: boolean;
    protect: string[];
    protected: string[];
    missing: string[];
    /** The globs of the tests, and the files that the checks run, which count as tests too. */
    tests: string[];
    scripts: string[];
    /** The workspace's saved rules and added folders, which hold for the goal too. */
    rules: Rule[];
    /** The bound operations that change something outside, each as `capability/operation`. */
    writes: string[];
    /** The configured registries that a list of hosts would admit. Absent where such a list cannot be enforced. */
    registries?: string[];
    parallel: number;
    deliver: Deliver;
    /** The goal's own line, or the one proposed from the lockfile. */
    setup?: string;
    /** Why it works in the folder itself. Absent if it works in lanes. */
    in_place?: Worded;
    /** What can still reach the folder from a lane. */
    bypasses?: Worded;
    /** For each ACP agent, what Longhaul does not see of it or hold it to. */
    unaudited: Worded[];
  }>(),
  /**
   * Runs each check on the untouched files, unless it has, and needs no grant. Each result comes with a `goal` event, in
   * the status's `before`. It resolves when all have ended, and the goal may be started meanwhile.
   */
  "goal/try_checks": takes({ goal, network: networkSchema.optional() }).gives(),
  /** What the check printed then. */
  "goal/before_output": takes({ goal, line: checkLine }).gives<string>(),
  /** At any time. Null brings back the usual globs. */
  "goal/set_tests": takes({ goal, tests: protectedGlobs.nullable() }).gives(),
  /** Gives the grant on offer. The other fields change it first; `protect` not during an attempt. */
  "goal/grant": takes({
    goal,
    write_scopes: z.record(z.string(), writeScope).optional(),
    network: networkSchema.optional(),
    protect: protectedGlobs.optional(),
    parallel: parallel.optional(),
    deliver: deliver.optional(),
    /** Null for none. */
    setup: checkLine.nullish(),
  }).gives(),
  /** Needs the grant. Tries again after a `fault` or `check` gate. Fails with `session_busy` if it is already running. */
  "goal/start": takes({
    goal,
    /** True at its first start makes an agent's plan wait at a gate. False ends that for good, and lets a waiting plan go on. */
    review_plan: z.boolean().optional(),
    /** What a terminal's environment names, or null if it names none. Only an engine that a command hosts uses it. */
    model: profileSchema.extend({ name: z.string(), apiKey: z.string().optional() }).nullish(),
  }).gives<{ own_model: boolean }>(),
  /** Resolves once the attempt has ended and the protected files are as they were. */
  "goal/stop": takes({ goal }).gives(),
  /** Stops it and removes its records for good. The workspace and sessions stay. Ask the person first. */
  "goal/delete": takes({ goal }).gives(),
  /** Sets the limits that are given, of the budget and of the quota. */
  "goal/budget": takes({ goal, ...budgetChange.shape, ...quotaChange.shape }).gives(),
  /** Replaces the goal's own check, or with null removes it. `check_minutes` holds for all of its checks. */
  "goal/set_check": takes({ goal, check: checkLine.nullish(), check_minutes: checkMinutes.optional() }).gives(),
  /** Rewords the objective for the attempts that follow. It reopens nothing. */
  "goal/set_objective": takes({ goal, objective: prose }).gives(),
  /** Binds an agent to a profile (the chosen one, by default). Its session stays, unless the runtime changes. */
  "goal/rebind": takes({
    goal,
    agent,
    runtime: runtimeKind.optional(),
    profile: z.string().min(1).optional(),
    new_session: z.boolean().default(false),
  }).gives(),
  /** The agent's session, made if need be. Chat with it by `turn/send`, which spends nothing and changes no todo. */
  "goal/session": takes({ goal, agent }).gives<{ session: string }>(),
  /** Oldest first, from just after the id `after`. */
  "goal/evidence": takes({
    goal,
    after: z.int().min(0).default(0),
    limit: z.int().min(1).max(1000).default(200),
  }).gives<EvidenceView[]>(),
  /** The check's output, and the way to the diff and the session. */
  "goal/evidence_detail": takes({ goal, evidence: z.int().positive() }).gives<EvidenceDetail>(),
  /** The latest attempts, oldest first. A `goal` event makes it stale. */
  "goal/timeline": takes({ goal, limit: z.int().min(1).max(1000).default(200) }).gives<TimelineEntry[]>(),
  /** The files that the goal's accepted work changes, delivered or not. */
  "goal/changes": takes({ goal }).gives<PathChange[]>(),
  /** One file of that change or, with `evidence`, of what that attempt changed in its lane. */
  "goal/file": takes({ goal, path: z.string().min(1), evidence: z.int().positive().optional() }).gives<GoalFileDiff>(),
  /** The same change as a patch for `git apply`, in base64, since a patch need not be UTF-8. */
  "goal/diff": takes({ goal }).gives<string>(),
  /** What it proved, its diff and its cost, for a pull request. Secrets are masked, and outside text is inert. */
  "goal/report": takes({ goal, language: z.enum(["en", "zh"]).default("en") }).gives<{ markdown: string }>(),
  /** Writes what is accepted so far to the folder, merged with the person's edits. A `preview` writes nothing. */
  "goal/apply": takes({ goal, preview: z.boolean().default(false) }).gives<FolderChange>(),
  /** Stops the goal and takes back all that it wrote to the folder, keeping the person's edits. */
  "goal/undo": takes({ goal, preview: z.boolean().default(false) }).gives<FolderChange>(),
  /** Reopens a finished goal. */
  "todo/add": takes({ goal, ...todoDraft.shape }).gives<{ id: string }>(),
  /** Changes only what is given; null removes. Refused for a todo that is running or done. */
  "todo/edit": takes({
    goal,
    todo,
    text: prose.optional(),
    check: checkLine.nullish(),
    depends_on: z.array(z.string()).optional(),
    priority: priority.optional(),
    agent: z.string().nullish(),
    /** Only for a monitor. `for_minutes` counts from now. */
    every_minutes: minutes.optional(),
    for_minutes: minutes.nullish(),
  }).gives(),
  /** What waited for it now waits for what it did. Refused for a todo that is running or done. */
  "todo/remove": takes({ goal, todo }).gives(),
  /** Makes the model's proposed check the todo's own. `check` is the line that the person saw. */
  "todo/accept_check": takes({ goal, todo, check: checkLine }).gives(),
  "todo/decline_check": takes({ goal, todo }).gives(),
  /** What status leaves out: the whole call, the check's output, the agent's report or the service's error. */
  "gate/detail": takes({ gate }).gives<string>(),
  /** The patch of the tests that a yes to a `review` adopts. Its detail ends with it. */
  "gate/patch": takes({ gate }).gives<string>(),
  /** The call that an `approval` is about, if the gate holds one. */
  "gate/call": takes({ gate }).gives<AskedCall | null>(),
  /** The detail of a `fault`, with its key. */
  "gate/cause": takes({ gate }).gives<Worded>(),
  /** Yes or no; also how work is reviewed. `text` answers a question, or tells the agent why. False if it no longer waits. */
  "gate/resolve": takes({ gate, approve: z.boolean(), text: prose.optional() }).gives<boolean>(),
  /** Answers a `delivery` gate. False if it no longer waits. */
  "gate/choose": takes({ gate, choice: deliveryChoice }).gives<boolean>(),
  /** Makes a scratch folder and a goal in it for three scripted agents. It does not start. */
  "goal/demo": takes({ language: z.enum(["en", "zh"]).default("en") }).gives<{ id: string }>(),
  /** The runtimes that this installation has, each probed. */
  "runtime/list": takes({}).gives<RuntimeView[]>(),
  /** Resolves once the pinned version is in the home folder. Meanwhile `install_progress` events tell how far it is. */
  "runtime/install": takes({ runtime: z.enum(MANAGED_KINDS) }).gives(),
  /** The person's skills and extensions for Pi or dsh, and those of the workspace. */
  "runtime/add_ons": takes({ runtime: z.enum(MANAGED_KINDS), workspace: z.string().min(1).optional() }).gives<
    AddOn[]
  >(),
  /** Trusts one of them as it was shown. Without `digest`, takes the trust back. */
  "runtime/trust": takes({
    runtime: z.enum(MANAGED_KINDS),
    workspace: z.string().min(1).optional(),
    path: z.string().min(1),
    digest: z.string().optional(),
  }).gives(),
};
