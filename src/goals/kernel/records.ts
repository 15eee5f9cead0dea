import type { ProfileIdentity } from "../../model/index.ts";
import type {
  Action,
  AskedCall,
  AttemptOutcome,
  Binding,
  Budget,
  CheckRun,
  Cost,
  Deliver,
  Delivery,
  Doubt,
  EvidenceView,
  ExecutionMode,
  FailureReport,
  GateView,
  Grant,
  ProofView,
  Quota,
  ReceiptView,
  RuntimeKind,
  Text,
  TodoStatus,
  TodoView,
} from "../../protocol/index.ts";
import type { Commit, SnapshotId } from "../../workspace/index.ts";

/** A worker, and what it is bound to. Only a person's rebinding changes `mode`, `runtime` or `profile`. */
export type Agent = {
  id: string;
  write_scope: string[];
  mode: ExecutionMode;
  runtime: RuntimeKind;
  profile?: ProfileIdentity;
  /** The runtime's own handle, or an attachment's. */
  session?: string;
  /** The program that it is attached to. */
  host?: string;
  /** What its lane held when a chat began whose changes are not yet kept. */
  chat?: string;
  /** In place, when such a chat began. */
  chat_began_at?: number;
};

/** An agent stays attached after its host is detached, so that no managed runtime starts in the host's place. */
export function isAttached({ mode }: Agent): boolean {
  return mode === "attached_app_session";
}

export type Goal = {
  id: string;
  objective: string;
  workspace: string;
  /** The id by which the home folder knows the workspace, so that the goal can follow it. */
  folder?: string;
  check?: string;
  check_minutes: number;
  protect: string[];
  /** The protected files that the person has let the agents change. */
  lifted?: string[];
  /** Absent for the usual globs. */
  tests?: string[];
  agents: Agent[];
  /** Absent in a goal that 0.1.0 stored, as `deliver` is. */
  parallel?: number;
  deliver?: Deliver;
  /** Null if the person wants none. */
  setup?: string | null;
  /** Why it works in the folder itself, once that is fixed. */
  in_place?: Text;
  /** Why it could have no true lane when it was granted. */
  obstacle?: Text;
  /** Absent until it begins to work in lanes. */
  work?: Work;
  /** In place, from just before its checks first run. */
  seen?: Seen;
  /** What it has written to the folder and not taken back, oldest first. */
  writes?: Write[];
  delivery?: Delivery;
  /** What the grant offers, until it is given. */
  network?: Grant["network"];
  grant?: Grant;
  bindings?: Binding[];
  /** `active` outlasts the process, so that the goal goes on when Longhaul is opened again. */
  activation: "new" | "active" | "stopped";
  finished: boolean;
  /** The id of the last evidence when a todo last reopened it. */
  reopened_after?: number;
  /** When a chat's changes were last noted. No check that began earlier speaks for them. */
  chatted_at?: number;
  /** An agent's plan waits for the person. Absent until they have said. */
  review_plan?: boolean;
  /** The model's service will refuse until then. */
  paused_until?: number;
  /** A connector's inbox has something for an agent, which goes before other work. */
  reply_due?: boolean;
  quota: Quota;
  budget: Budget;
  used: Budget;
  cost?: Cost;
  /** Kept as they change, so that nothing has to count rows. `made` includes todos since removed. */
  counts: { made: number; todos: number; done: number; slots: number; evidence: number };
  created_at: number;
};

/** A snapshot, with the last of the agents' own commits if they made any. */
export type Version = { snapshot: SnapshotId; commit?: Commit };

/** What an agent made of the snapshot `base`. The `marked` files had conflicts, which it was to resolve. */
export type Change = Version & { base: SnapshotId; marked?: string[] };

/** The files before a piece of work, and with it. */
export type Span = { onto: SnapshotId; snapshot: SnapshotId };

/** The snapshots of a goal that works in lanes. */
export type Work = {
  /** Holds all the accepted work. */
  tip: Version;
  /** The tip without the goal's work. */
  origin: SnapshotId;
  /** The tip whose tests the person last adopted in a review. */
  adopted?: SnapshotId;
  /** What the tip and the folder last had in common. */
  base: SnapshotId;
  /** The person's HEAD at that time. Absent without git. */
  git?: { branch?: string; head?: string };
  /** Which of the person's later edits the next attempt needs. */
  catch_up?: "inputs" | "all";
  /** All that follows is about this tip, and goes when it moves. Every check has passed on it. */
  proven?: true;
  /** What the person has said should not hold up its delivery. */
  waived?: Hitch[];
  keep_apart?: true;
  /** The files that the last check made, which the person may take too. */
  made?: Change;
};

/** The snapshots of a goal that works in place. The person's edits between attempts are added to the first four. */
export type Seen = {
  origin: SnapshotId;
  /** When a check last proved a todo, or the person accepted one. */
  accepted: SnapshotId;
  /** Holds the tests as the person had them, or adopted them. */
  tests: SnapshotId;
  /** When a todo last ended, proved or not. */
  landed?: SnapshotId;
  /** What the last review was about. */
  adopted?: SnapshotId;
  /** As the last attempt left it. Absent while one is open. */
  left?: SnapshotId;
  /** The folder can have no lane, so they hold only tests and sources. */
  is_partial: boolean;
  /** An attached agent can change it between attempts. */
  is_shared: boolean;
};

/** A reason to ask before the folder is written. */
export type Hitch = "review" | "branch" | "conflict" | "check";

/** One write to the folder. While it is `pending` it may be partly done, and the tip that it delivers is noted. */
export type Write = { id: string; from: SnapshotId; to: SnapshotId; pending?: { base: SnapshotId } | "undo" };

export type Todo = Omit<TodoView, "status"> & {
  goal: string;
  status: TodoStatus;
  /** Its place in the order of creation. */
  position: number;
  /** How many of its dependencies are neither done nor reported. */
  waiting: number;
  /** It stands for the whole objective until a plan replaces it. */
  unplanned?: boolean;
  /** A step of that plan, which the person did not ask for by itself. */
  planned?: boolean;
  replans: number;
  /** For the next attempt: why the last one failed, and what the person said. */
  feedback?: string;
  /** The attempt that claims to have done it, until a check or a review decides. */
  claimed_in?: string;
  /** Why its pass was no proof, where no later work can change that. */
  doubts?: Doubt[];
  /** What its attempts have done that has not landed. The next one starts from it. */
  unfinished?: Change;
};

export type Dependency = { goal: string; todo: string; needs: string };

export type Gate = GateView & {
  /** An approved call is `used` once it has run. */
  state: "open" | "approved" | "rejected" | "cancelled" | "used";
  detail?: string;
  /** The words that the person answered with, and for a review the id of its verdict's evidence. */
  answer?: string;
  verdict?: number;
  /** For a `review`: the changed tests, with which `detail` ends. */
  patch?: string;
  /** For a `fault`: `detail` by its key. */
  cause?: Text;
  /** For an `approval`: the call that `detail` describes, with its secrets masked. */
  asked?: AskedCall;
  /** The digest of the one call that a yes allows. */
  call?: string;
  /** The call is part of the work, such as a push, so the todo waits for the answer even if its check passes. */
  essential?: boolean;
  /** The receipt that it is about. */
  receipt?: string;
  /** What a yes adds to an agent's write scope. */
  widens?: { agent: string; paths: string[] };
  /** For a `protect`: the files that a yes lets the agents change. */
  lifts?: string[];
  /** For a `review`: the snapshot whose tests a yes makes the person's. */
  adopts?: SnapshotId;
  /** For a `review` in place: the reported todos that waited for the same check. */
  covers?: string[];
  /** For a `delivery`: what a yes waives. */
  hitches?: Hitch[];
  /** For a `plan`: the todo that its steps are for. A first plan has none. */
  splits?: string;
  /** Its todo was proposed from outside, and a no removes it. */
  proposal?: boolean;
};

export type GateDraft = Omit<Gate, "id" | "goal" | "state" | "at" | "text" | "i18n"> & { text: Text };

/**
 * A `script` is a file that `check` runs, and an `unwritten` one did not exist when the check was set. A `file` or a
 * `glob` is what 0.1.0 protected by itself.
 */
export type Guarded = { goal: string; kind: "script" | "unwritten" | "file" | "glob"; path: string; check: string };

/** 0.1.0 watched files that could decide this check. */
export type Watch = { goal: string; check: string };

export type Step = { text: string; check?: string; after?: number[] };

/** How a turn ended. It is a proposal: nothing in it changes a todo by itself. */
export type Claim =
  | { kind: "complete" | "question" | "interrupted" }
  | { kind: "progress"; changed: boolean }
  | { kind: "plan"; steps: Step[] }
  | { kind: "unfinished"; why: Text }
  | { kind: "failure"; failure: FailureReport; retry_at?: number };

export type TurnResult = { claim: Claim; asks: GateDraft[]; report?: string; turn_id?: string };

/** `broken` could not start. `ending` completes the sentence "The check ...". `refused` are hosts that the grant lacks. */
export type CheckResult = { status: "passed" | "failed" | "broken"; ending: Text; tail: string; refused?: string[] };

/** A run of `line`. `log` names its whole output. */
export type Checked = CheckResult & { line?: string; log?: string };

/** What a run of a check showed. `tampered` is what it wrote to. A `flaky` one passed where it had failed. */
export type Proof = { checked: Checked; tampered: string[]; flaky?: boolean };

/** A proof, kept so that no check runs twice for nothing. `left` is the snapshot of the lane afterwards. */
export type Result = Proof & {
  goal: string;
  line: string;
  version: string;
  left?: string;
  /** For the version "before": the snapshot, unless it ran in place, and the network that it had. */
  origin?: SnapshotId;
  network?: string;
};

/** How a goal's last attempt ends once its checks have passed. */
export type Conclusion =
  | { kind: "review"; todos: string[] }
  | { kind: "held"; hitches: Hitch[]; text: Text; detail?: string }
  | { kind: "delivered" | "kept_apart"; summary: Text };

/**
 * A guarded file before the work. There is no copy of an `unreadable` one, such as a socket or a file without read
 * permission.
 */
export type FileRecord = { link: string } | { sha256: string; mode: number } | { unreadable: true };

/** The guarded files as they were before the work, by path, with the rules that chose them. */
export type Baseline = {
  rules: { files: string[]; globs: string[] };
  scope: string[];
  protected: Record<string, FileRecord>;
  outside: Record<string, FileRecord>;
};

export type Violations = { tampered: string[]; strayed: string[] };

/** One line of the journal. While it is open it is the lease on its todo and its agent, and in place on the folder. */
export type Attempt = Violations & {
  key: string;
  goal: string;
  action: Action;
  /** Rises each time the attempt is taken up again, which locks out its earlier owner. */
  epoch: number;
  began_at?: number;
  turn_ended_at?: number;
  landing_at?: number;
  ended_at?: number;
  runs?: CheckRun[];
  /** The id of the evidence that closed it. */
  evidence?: number;
  todo?: string;
  /** Absent when no model is called. */
  turn?: { number: number; agent: string; envelope: string; session?: string };
  check?: string;
  /** Whether `check` is the goal's own, run when no other work is left, and so speaks for the whole goal. */
  final: boolean;
  /** Dropped when the attempt closes. */
  baseline?: Baseline;
  /** What its lane held when the turn began or, if it held `first` then, when it was taken up again. */
  start?: Change & { first?: string };
  result?: TurnResult;
  /** Its turn ran a git command that can discard changes, and these files were put back. */
  may_discard?: true;
  undiscarded?: string[];
  /** What its lane held after the turn. */
  change?: Change;
  /** The change merged onto the tip. It is what is checked, and what lands. */
  candidate?: Version & Span;
  /** In place, what its todo had changed when this attempt ended it. */
  in_folder?: Span;
  /** The files that could not be merged, and the todos that changed them meanwhile. */
  conflict?: { paths: string[]; todos: string[]; unresolved?: true };
  landed?: true;
  checked?: Checked;
  conclusion?: Conclusion;
  /** What each check that passed is worth. */
  proofs?: ProofView[];
  /** The files that they passed on and, if anything is in doubt, the changes to the tests. */
  weighed?: { snapshot: SnapshotId; patch?: string };
  /** Set by the write that closes it. */
  outcome?: AttemptOutcome;
};

/** The body of an outside document, at the revision that the owner accepted. `latest` is as of `checked_at`. */
export type Material = {
  goal: string;
  id: string;
  app: string;
  document: string;
  title: string;
  body: string;
  revision: number;
  latest: number;
  accepted_at: number;
  checked_at: number;
};

/** `key` is its attempt's. A chat in a lane has none, but the `span` of snapshots that it changed. */
export type Evidence = EvidenceView & { key?: string; span?: { from: string; to: string } };

export type Receipt = Omit<ReceiptView, "evidence"> & {
  /** The attempt's. */
  key: string;
  /** What was sent, and what came back. */
  detail: string;
  /** The digest of the operation and its arguments. */
  call?: string;
  /** The digest of the window that it holds. */
  target?: string;
  /** By which a later attempt finds that window, whatever its title has become. */
  handle?: { window: string; page: string };
  /** It has opened a gate. */
  held?: true;
};

/** One slot. `number` counts from 1 in each goal. */
export type Spend = { goal: string; key: string; number: number; at: number };
