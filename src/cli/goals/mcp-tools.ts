import * as z from "zod";
import type { Api, Assignment, InputOf, Settlement } from "../../protocol/index.ts";
import { ANSWER_TOOL, agentReport, Failure, type GoalStatus, larkDecision } from "../../protocol/index.ts";

// All that a host's model can do. Gates, checks, grants and budgets are the person's, so no tool reaches them.

type Tool<Shape extends z.ZodRawShape> = {
  description: string;
  input: Shape;
  /** The call may wait for a long time, so it needs a running engine and must not host one itself. */
  waits?: true;
  run(api: Api, args: z.infer<z.ZodObject<Shape>> & InputOf<"work/status">, computerUse: boolean): Promise<string>;
};

function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool<z.ZodRawShape> {
  return definition as Tool<z.ZodRawShape>;
}

const SHOWN_TODOS = 50;
const attempt = z.string().describe("From next_todo.");

const HOLDS: Record<Extract<Assignment, { hold: string }>["hold"], string> = {
  finished: "The goal is finished. End your turn.",
  stopped: "The user stopped the goal. End your turn.",
  not_running: "The goal is not running. Ask the user to start it in Longhaul, and end your turn.",
  gate: "The goal waits for the user's decision in Longhaul. End your turn.",
  budget: "The goal's budget is used up. End your turn.",
  provider_pause: "The goal is paused. End your turn.",
  throttled: "The goal's quota is used up for now. End your turn.",
  reply_due: "The user has sent a message, which comes first. End your turn.",
  monitor: "Only monitors are left. End your turn.",
  attached: "The next todo is another agent's. End your turn.",
  busy: "Other work has the workspace. Change nothing, and call next_todo again.",
};

function describeStatus({ objective, state, progress, todos }: GoalStatus): string {
  const left = todos.filter(({ status }) => status !== "done").slice(0, SHOWN_TODOS);
  const heading = `${objective}\nState: ${state}. Done: ${progress.done} of ${progress.total}.`;
  return [heading, ...left.map(({ id, status, text }) => `${id} (${status}): ${text}`)].join("\n");
}

function describeSettlement({ outcome, summary, output, goal }: Settlement): string {
  const next = goal === "finished" ? HOLDS.finished : "Call next_todo before you change anything more.";
  return [`${outcome}: ${summary}`, output && `Its output:\n${output}`, next].filter(Boolean).join("\n");
}

export const TOOLS: Record<string, Tool<z.ZodRawShape>> = {
  goal_status: tool({
    description: "Read the goal and its unfinished todos. It changes nothing.",
    input: {},
    run: async (api, caller) => describeStatus(await api["work/status"](caller)),
  }),
  next_todo: tool({
    description: "Begin an attempt at the next todo, or get your open one again. Call it before you change any file.",
    input: {},
    async run(api, caller) {
      const next = await api["work/next"](caller);
      return "hold" in next ? HOLDS[next.hold] : `attempt: ${next.attempt}\n${next.order}`;
    },
  }),
  submit_work: tool({
    description: "Say that the todo is done. Longhaul runs its check and gives the verdict. It is safe to repeat.",
    input: { attempt, summary: z.string().max(4000).describe("What you did, and how you know that it works.") },
    run: async (api, args) => describeSettlement(await api["work/submit"](args)),
  }),
  report: tool({
    description:
      "End the attempt with the todo not done. progress: part is done. plan: split it into steps. " +
      "question: only the user can unblock you.",
    input: { attempt, ...agentReport.shape },
    run: async (api, { status, text, steps, ...rest }) =>
      describeSettlement(await api["work/submit"]({ ...rest, report: { status, text, steps } })),
  }),
  list_capabilities: tool({
    description: "List the tools that the user has given this goal, each with its arguments. It changes nothing.",
    input: {},
    run: async (api, caller, computer_use) =>
      JSON.stringify(await api["capability/host_tools"]({ ...caller, computer_use })),
  }),
  use_capability: tool({
    description: "Call a tool from list_capabilities. One that changes anything runs only during your attempt.",
    input: { tool: z.string(), arguments: z.record(z.string(), z.unknown()).optional() },
    async run(api, args, computer_use) {
      const { text, failed } = await api["capability/host_call"]({ ...args, computer_use });
      if (failed) throw new Failure("refused", text);
      return text;
    },
  }),
  [ANSWER_TOOL.name]: tool({
    description: ANSWER_TOOL.description,
    input: larkDecision.shape,
    run: (api, args) => api["connector/answer"](args),
  }),
  bind: tool({
    description: "Connect this session to the agent's message queue. Call it once, before claim.",
    input: { surface: z.string(), endpoint: z.string().describe("A lasting name for your program.") },
    run: async (api, args) => `Bound. ${(await api["bridge/bind"](args)).pending} message(s) wait.`,
  }),
  claim: tool({
    description: "Take the user's oldest message, waiting for one if need be. Answer it with complete.",
    input: {
      claim_id: z.string().describe("New for each message. The same id gets the same message again."),
      wait_seconds: z.number().min(0).max(1800).optional(),
    },
    waits: true,
    run: async (api, args) => JSON.stringify(await api["bridge/claim"](args)),
  }),
  complete: tool({
    description: "Give the one reply to a claimed message. It completes no todo.",
    input: {
      turn_id: z.string(),
      claim_id: z.string(),
      completion_id: z.string().describe("New for each reply, and the same if you repeat the call."),
      response: z.string(),
    },
    run: (api, args) => api["bridge/complete"](args).then(() => "The reply is stored."),
  }),
};
