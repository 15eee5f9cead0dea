import type {
  AssistantMessage,
  Done,
  HistoryPage,
  Message,
  PermissionDecision,
  ToolMessage,
  UserMessage,
} from "../../protocol/index.ts";
import { blocksOf, callIdOf, callsOf, isBackground, reasoningIn, type ToolCall } from "../../protocol/index.ts";
import { LIVE_ID } from "../session/feed-state.ts";

/** A row's `key` stays the same as pages load. `id` is its message, by which the row's page can be loaded again. */
type Placed = { key: string; id: string };

export type CallStep = Placed & { kind: "call"; call: ToolCall; result?: ToolMessage; decision?: PermissionDecision };
type ThoughtStep = Placed & { kind: "thought"; text: string };

/** A call or a piece of reasoning between two messages. `depth` indents it under the row that it belongs to. */
export type Step = (CallStep | ThoughtStep) & { depth?: number };

export type Row =
  | Step
  | (Placed & { kind: "fold"; steps: Step[]; open: boolean })
  | (Placed & { kind: "person" | "note" | "receipt"; text: string; message: UserMessage })
  /** The answer that `closes` a turn has no buttons of its own: the `end` row below it shows them. */
  | (Placed & { kind: "answer"; message: AssistantMessage; closes: boolean })
  | (Placed & { kind: "end"; done: Done; answer?: AssistantMessage })
  | (Placed & { kind: "live" });

const SPEAKERS = { person: "person", parent: "person", subagent: "receipt", longhaul: "note" } as const;

type Lookups = {
  results: Map<string, ToolMessage>;
  decisions: Map<string, PermissionDecision>;
  ends: Map<string, Done[]>;
};

/** The transcript as a flat list, so that even an open fold of a thousand calls is virtualised. */
export function buildRows(page: HistoryPage, open: ReadonlySet<string>): Row[] {
  const lookups = lookupsOf(page);
  const rows: Row[] = [];
  let steps: Step[] = [];
  for (const row of page.messages.flatMap((message) => rowsOf(message, lookups))) {
    if (row.kind === "thought" || (row.kind === "call" && !isQuestion(row) && !isDispatch(row))) {
      steps.push(row);
      continue;
    }
    rows.push(...fold(steps, open), row);
    steps = [];
  }
  rows.push(...fold(steps, open));
  return page.has_after ? rows : [...rows, { kind: "live", key: LIVE_ID, id: page.messages.at(-1)?.id ?? "" }];
}

/** The calls of a subagent's conversation, with their results. */
export function callsIn(messages: Message[]): CallStep[] {
  const lookups = lookupsOf({ messages, marks: [] });
  return messages.flatMap((message) => rowsOf(message, lookups)).filter((row) => row.kind === "call");
}

function lookupsOf({ messages, marks }: Pick<HistoryPage, "messages" | "marks">): Lookups {
  const lookups: Lookups = { results: new Map(), decisions: new Map(), ends: new Map() };
  for (const message of messages) if (message.role === "tool") lookups.results.set(callIdOf(message), message);
  for (const mark of marks) {
    if (mark.event === "permission") lookups.decisions.set(mark.call_id, mark.decision);
    else if (mark.through) lookups.ends.set(mark.through, [...(lookups.ends.get(mark.through) ?? []), mark]);
  }
  return lookups;
}

function rowsOf(message: Message, { results, decisions, ends }: Lookups): Row[] {
  const { id, content } = message;
  const rows: Row[] = [];
  const dones = ends.get(id) ?? [];
  let answer: AssistantMessage | undefined;
  if (message.role === "user" && !isBackground(message)) {
    // A goal's instruction counts as the person's, but Longhaul wrote it, so it is not shown as their message.
    const kind = message.origin === "goal" ? "note" : SPEAKERS[message.author];
    rows.push({ kind, key: id, id, text: content, message });
  }
  if (message.role === "assistant") {
    const thought = thoughtOf(message);
    if (content.trim() && dones[0]?.reason === "completed") answer = message;
    if (thought) rows.push({ kind: "thought", key: thoughtKey(id), id, text: thought });
    if (content.trim()) rows.push({ kind: "answer", key: id, id, message, closes: answer !== undefined });
    for (const call of callsOf(message)) {
      rows.push({
        kind: "call",
        key: call.id,
        id,
        call,
        result: results.get(call.id),
        decision: decisions.get(call.id),
      });
    }
  }
  return [...rows, ...dones.map((done): Row => ({ kind: "end", key: done.id, id, done, answer }))];
}

function fold(steps: Step[], opened: ReadonlySet<string>): Row[] {
  const [first] = steps;
  const foldable = steps.filter((step) => step.kind === "call" && !wasPutToPerson(step));
  if (!first || foldable.length < 2) return steps;
  // The fold is open if any step's key says so, because loading an earlier page can change its first step.
  const open = steps.some(({ key }) => opened.has(foldKey(key)));
  const current = steps.find((step) => step.kind === "call" && !step.result);
  const shown = open ? steps : steps.filter((step) => step === current || wasPutToPerson(step));
  return [
    { kind: "fold", key: foldKey(first.key), id: first.id, steps, open },
    ...shown.map((step) => ({ ...step, depth: 1 })),
  ];
}

function wasPutToPerson(step: Step): boolean {
  return step.kind === "call" && (step.decision === "allowed" || step.decision === "denied");
}

export function isQuestion({ call }: CallStep): boolean {
  return call.name === "ask_user";
}

export function isDispatch({ call }: CallStep): boolean {
  return call.name === "subagent";
}

/** A call that the person refused, or that never began, has not failed. */
export function hasFailed({ result }: CallStep): boolean {
  if (!result) return false;
  if (result.synthetic) return result.synthetic === "blocked" || result.synthetic === "interrupted";
  return result.is_error || (result.detail?.kind === "command" && Boolean(result.detail.exit_code));
}

function thoughtOf(message: Message): string {
  return reasoningIn(blocksOf(message)).trim();
}

function thoughtKey(id: string): string {
  return `thought:${id}`;
}

export function foldKey(stepKey: string): string {
  return `fold:${stepKey}`;
}

/** The rows that show a message: those in which `query` occurs, if any. Folded rows count too. */
export function keysShowing(message: Message, query = ""): string[] {
  if (message.role === "tool") return [callIdOf(message)];
  if (message.role === "user") return [message.id];
  const parts = [
    { key: thoughtKey(message.id), text: query && thoughtOf(message) },
    { key: message.id, text: message.content.trim() },
    ...callsOf(message).map((call) => ({ key: call.id, text: call.name + call.arguments })),
  ].filter(({ text }) => text);
  const matching = parts.filter(({ text }) => text.toLowerCase().includes(query.toLowerCase()));
  // Markup can hide the query in an answer's source, so the answer is always among them.
  return parts
    .filter((part) => matching.length === 0 || matching.includes(part) || part.key === message.id)
    .map(({ key }) => key);
}
