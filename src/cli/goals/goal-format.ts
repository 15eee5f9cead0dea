import type {
  Api,
  ChangedFiles,
  CheckBefore,
  Deliver,
  EvidenceDetail,
  EvidenceView,
  Exchange,
  GateView,
  GoalStatus,
  GoalSummary,
  Hold,
  OutputOf,
  PathChange,
  TodoView,
} from "../../protocol/index.ts";
import { describeCost as describeMoney, english, proofOf, ruleText, withoutRenames } from "../../protocol/index.ts";
import { oneLine, plural, printable } from "../terminal.ts";

const FILES_IN_A_LINE = 10;
const LINES_AT_AN_END = 3;

const HOLDS: Record<Hold, string> = {
  finished: "Finished.",
  stopped: "Stopped.",
  gate: "It needs you.",
  budget: "Its budget is used up.",
  reply_due: "A message from Lark is answered first.",
  provider_pause: "The model's service is out of quota or down.",
  throttled: "It has spent its slots for now.",
  attached: "It waits for an attached agent to ask for its todo.",
  monitor: "Only monitors are left.",
};

export function describeNext({ id, state, next, delivery }: GoalSummary): string {
  if (delivery?.turns === "some")
    return `It was partly undone. To check and mend what is left: longhaul goal run ${id}`;
  if (delivery?.state === "undone") return `It was undone. To have its work again: longhaul goal run ${id}`;
  if (next.run && next.action === "resume") {
    return state === "running"
      ? "An attempt is under way."
      : `An attempt was cut short. Go on with: longhaul goal run ${id}`;
  }
  if (next.run) return `Next: ${next.action}${next.todo ? ` ${printable(next.todo)}` : ""}.`;
  return HOLDS[next.hold] + (next.wake_at ? ` It can go on at ${new Date(next.wake_at).toLocaleString()}.` : "");
}

export function describeSummary({ id, state, progress, objective, delivery }: GoalSummary): string {
  return `${id}  ${(delivery?.state === "undone" ? "undone" : state.replace("_", " ")).padEnd(9)}  ${progress.done}/${progress.total}  ${oneLine(objective, 70)}`;
}

export function describeCost({ used, budget, slots_spent, cost }: GoalSummary): string {
  const tokens = `${used.tokens.toLocaleString("en")} of ${budget.tokens.toLocaleString("en")} tokens`;
  const minutes = `${used.minutes.toFixed(1)} of ${budget.minutes} minutes`;
  const limit = budget.cost && (cost ? describeMoney({ amount: budget.cost, currency: cost.currency }) : budget.cost);
  const money = cost
    ? `; ${describeMoney(cost)}${limit ? ` of ${limit}` : ""}`
    : limit
      ? `; a cost limit of ${limit}`
      : "";
  return `${used.attempts} of ${plural(budget.attempts, "attempt")}, ${slots_spent} accepted; ${tokens}; ${minutes}${money}.`;
}

export function describeStatus(status: GoalStatus): string {
  const gates = status.gates.map(({ id, text }) => `  ${id}  ${oneLine(text, 100)}`);
  return [
    describeSummary(status),
    ...status.todos.map((todo) => describeTodo(todo, status.delivery?.state === "undone")),
    describeCost(status),
    `Quota: ${status.quota.spent} of ${status.quota.slots} in ${plural(status.quota.window_hours, "hour")}.`,
    ...(status.check ? [`Check: ${printable(status.check)}`] : []),
    describeNext(status),
    ...describeWhereabouts(status),
    ...status.agents.filter(({ lifecycle }) => lifecycle === "stale").map(({ id }) => `The host of ${id} is lost.`),
    ...gates,
  ].join("\n");
}

function describeWhereabouts({ id, in_place, undelivered, delivery }: GoalStatus): string[] {
  if (in_place) return [`It works in place. ${printable(in_place.message)}`];
  const waits = undelivered && delivery?.state !== "undone";
  return [
    ...(delivery?.branch ? [`Branch: ${printable(delivery.branch)}`] : []),
    ...(waits ? [`Its accepted work is not in the folder. See: longhaul goal diff ${id}   (or: apply)`] : []),
  ];
}

function describeTodo({ id, text, status, done_by, proposed_check }: TodoView, isUndone: boolean): string {
  const standing = done_by && isUndone ? "undone" : (done_by ?? status);
  const line = `  ${standing.padEnd(9)}  ${printable(id)}  ${oneLine(text, 80)}`;
  return proposed_check ? `${line}\n             proposed check: ${printable(proposed_check)}` : line;
}

export function describeEvidence({
  id,
  goal,
  attempt,
  todo,
  outcome,
  standing,
  summary,
  changed,
}: EvidenceView): string {
  const who = attempt ? `Attempt ${attempt}` : outcome === "chat" ? "Chat" : "Goal";
  const wasRestored = outcome === "tampered" || outcome === "out_of_scope";
  const kept = wasRestored ? ` What was undone is kept; see: longhaul goal evidence ${goal} ${id}` : "";
  const files = changed?.files.length ? ` Changed: ${describeChanged(changed, FILES_IN_A_LINE)}.` : "";
  return printable(
    `${who}${todo ? ` (${todo})` : ""}: ${outcome === "undone" ? outcome : standing}. ${summary}${files}${kept}`,
  );
}

/** What all the evidence comes to. */
export function describeProof(status: GoalStatus, evidence: EvidenceView[], files: PathChange[]): string {
  const { verdict, checks, tests } = proofOf(status, evidence);
  const changed = describeChanged({ files: withoutRenames(files), unlisted: 0 }, FILES_IN_A_LINE);
  const lines = [
    `${english(verdict)}.`,
    ...checks.map(({ line, story }) => `  $ ${oneLine(line, 100)}\n    ${english(story)}`),
    tests && `Tests that changed: ${tests.join(", ") || "none"}.`,
    changed && `Files changed: ${changed}. See: longhaul goal diff ${status.id}`,
    `Cost: ${describeCost(status)}`,
  ];
  return printable(lines.filter(Boolean).join("\n"));
}

export function describeChanged({ files, unlisted }: ChangedFiles, most = files.length): string {
  const names = files.slice(0, most).map(({ path, change }) => (change === "edited" ? path : `${path} (${change})`));
  const more = files.length - names.length + unlisted;
  return printable(names.join(", ")) + (more > 0 ? ` and ${more} more` : "");
}

const ANSWERS: Record<Exchange["state"], string> = {
  open: "It waits for your answer.",
  approved: "You said yes.",
  rejected: "You said no.",
  cancelled: "It was withdrawn.",
};

function describeExchange({ kind, question, state, answer }: Exchange): string {
  const verdict = kind === "question" && state === "approved" ? "" : ANSWERS[state];
  return [`You were asked: ${question.message}`, verdict, answer && `You wrote: ${answer}`].filter(Boolean).join("\n");
}

export function describeDetail({ asked = [], report, check, displaced, turn_id }: EvidenceDetail): string {
  const parts = [
    ...asked.map(describeExchange),
    report && `The agent said:\n${report}`,
    check && `$ ${check.line}\n${check.output.trimEnd()}`,
    displaced && `What the restore displaced is in ${displaced}`,
    turn_id && `Turn ${turn_id}`,
  ];
  return printable(parts.filter(Boolean).join("\n\n"));
}

export async function describeGate(api: Api, { id, goal, todo, kind, text, options = [] }: GateView): Promise<string> {
  const detail = await api["gate/detail"]({ gate: id });
  const hasReport = kind === "review" && todo && detail !== (await api["gate/patch"]({ gate: id }));
  const otherwise = kind === "delivery" ? `reject ${id} to keep it apart, or: wait ${id}` : `reject ${id}`;
  const how = kind === "question" ? `answer ${id} "YOUR ANSWER"` : `approve ${id}   (or: ${otherwise})`;
  const lines = [
    text,
    ...options.map((option) => `- ${option}`),
    hasReport ? `The agent said: ${detail}` : detail,
    ...(kind === "plan" ? planHelp(goal) : []),
    `  longhaul goal gate ${how}`,
  ];
  return printable(lines.filter(Boolean).join("\n"));
}

function planHelp(goal: string): string[] {
  return [
    "A yes accepts the proposed checks too. A no asks for another plan, and can say why. To change it first:",
    `  longhaul goal todo edit|remove|decline ${goal} TODO   (or: add ${goal} TEXT)`,
  ];
}

export function describeTerms(terms: OutputOf<"goal/terms">): string {
  const { grant, protected: paths, missing, rules } = terms;
  const scopes = Object.entries(grant.write_scopes).map(
    ([agent, scope]) => `- ${agent} may change ${scope.includes(".") ? "any file there" : scope.join(", ")}`,
  );
  const more = paths.length > 10 ? ` and ${paths.length - 10} more` : "";
  const lines = [
    ...describePlace(terms),
    ...scopes,
    `- Commands run unasked, ${grant.sandbox ? "in the sandbox" : "with NO sandbox"}`,
    "- Secret files, other folders and what cannot be taken back, such as a push, wait for you",
    ...rules.map((rule) => `- ${rule.kind === "folder" ? "Added folder" : "Always allowed"}: ${ruleText(rule)}`),
    terms.writes.length > 0 && `- It may write outside, unasked and beyond undo, with: ${terms.writes.join(", ")}`,
    `- ${describeNetwork(terms)}`,
    ...terms.unaudited.map(({ message }) => `- ${message}`),
    `- ${describeTests(terms)}`,
    paths.length > 0 && `- Protected: ${paths.slice(0, 10).join(", ")}${more}`,
    missing.length > 0 && `- Not found, though a check or "protect" names it: ${missing.join(", ")}`,
  ];
  return printable(lines.filter(Boolean).join("\n"));
}

export function describeTests({ tests, scripts }: OutputOf<"goal/terms">): string {
  const named = [...tests, ...scripts.slice(0, 10), ...(scripts.length > 10 ? ["…"] : [])].join("  ");
  return `Tests may change, but a check that passes only with changed ones waits for you. They are the runners' settings and: ${named}`;
}

const BEFORE_MEANS = {
  failed: "so a pass will prove the work",
  passed: "already, so only new tests that fail on the old code can prove the work. Otherwise you will review it",
  broken: "so mend it first, unless that is the work",
};

export function describeBefore({ line, status = "failed", ending }: CheckBefore, output: string): string {
  // A mistyped script fails just as a test does, and only the output tells them apart.
  const why = status === "passed" ? [] : endsOf(output).map((text) => `\n    ${text.slice(0, 200)}`);
  return printable(
    `- ${line}: ${ending?.message}${status === "passed" ? " " : ", "}${BEFORE_MEANS[status]}${why.join("")}`,
  );
}

function endsOf(output: string): string[] {
  const lines = output.split(/\r?\n/).filter((line) => line.trim());
  return lines.length > 2 * LINES_AT_AN_END + 1
    ? [...lines.slice(0, LINES_AT_AN_END), "…", ...lines.slice(-LINES_AT_AN_END)]
    : lines;
}

const DELIVERIES: Record<Deliver, string> = {
  apply:
    "The folder is untouched until the work is checked. Then it is merged with your edits, as one change that you can undo",
  review: "The folder is untouched until the work is checked and you say to apply it",
  branch: "The folder stays untouched. The work becomes a branch, with a commit for each todo",
};

function describePlace({ workspace, in_place, parallel, deliver, setup, bypasses }: OutputOf<"goal/terms">): string[] {
  if (in_place) {
    return [
      `This goal works unattended in ${workspace}.`,
      `- It works in place, in that folder itself, one attempt at a time. ${in_place.message}`,
    ];
  }
  return [
    `This goal works unattended in lanes: private copies of ${workspace}.`,
    `- ${DELIVERIES[deliver]}`,
    parallel > 1 ? `- Up to ${parallel} agents work at once; those that are added get the first one's write scope` : "",
    setup ? `- When dependencies change they are installed, at the end in the folder too, with: ${setup}` : "",
    bypasses ? `- ${bypasses.message}` : "",
  ];
}

function describeNetwork({ grant: { network, sandbox }, registries }: OutputOf<"goal/terms">): string {
  if (Array.isArray(network)) {
    if (!registries) return "The network is to be held to a list of hosts, which needs the sandbox on Linux";
    const yours = registries.length > 0 ? [`your registries (${registries.join(", ")})`] : [];
    const places = ["the public package registries", ...yours, ...network].join(", ");
    return `Commands, checks and web tools reach only ${places}. Another host waits for you, and MCP tools are withheld`;
  }
  if (!sandbox) return "The network is open, and with no sandbox it cannot be turned off";
  if (network === "off") return "The network is off for commands, checks and tools";
  return `The network is open (to turn it off: --network off${registries ? "; to limit it: --network registries,HOST" : ""})`;
}
