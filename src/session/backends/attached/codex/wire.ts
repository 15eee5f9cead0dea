// The part of Codex's app-server protocol that Longhaul uses, as `codex app-server generate-ts` gives it.

export type Thread = {
  id: string;
  name: string | null;
  preview: string;
  cwd: string;
  ephemeral: boolean;
  parentThreadId: string | null;
  status: { type: "notLoaded" | "idle" | "systemError" | "active" };
  /** In seconds. */
  updatedAt: number;
};

type Progress = "inProgress" | "completed" | "failed" | "declined";

export type FileChange = { path: string; kind: { type: string; move_path?: string | null }; diff: string };

/** There are more types, which are not shown. */
export type Item = { id: string } & (
  | { type: "userMessage"; clientId: string | null; content: { text?: string }[] }
  | { type: "agentMessage"; text: string }
  | { type: "reasoning"; summary: string[] }
  | { type: "commandExecution"; status: Progress; command: string; aggregatedOutput: string | null }
  | { type: "fileChange"; status: Progress; changes: FileChange[] }
  | {
      type: "mcpToolCall";
      status: Progress;
      server: string;
      tool: string;
      arguments: object | null;
      result: { content: { text?: string }[] } | null;
      error: { message: string } | null;
    }
);

export type Turn = {
  id: string;
  status: "inProgress" | "completed" | "interrupted" | "failed";
  items: Item[];
  error: { message: string } | null;
  completedAt: number | null;
};

type OfThread = { threadId: string };
type Page<Row> = { data: Row[] };

/** No call has a field for the model, folder, sandbox or approvals: an override would stick to the owner's thread. */
export type Message = OfThread & { input: { type: "text"; text: string }[]; clientUserMessageId: string };

/** The only methods that are ever called, each with its input and result. The socket also offers files and commands. */
export type Calls = {
  initialize: [object, { codexHome: string }];
  "thread/loaded/list": [object, Page<string>];
  "thread/list": [{ limit: number; sortKey: "updated_at"; modelProviders: [] }, Page<Thread>];
  "thread/read": [OfThread, { thread: Thread }];
  "thread/resume": [OfThread & { excludeTurns: true }, { sandbox: { type: string }; approvalPolicy: string | object }];
  "thread/turns/list": [OfThread & { limit: number; itemsView: "full" }, Page<Turn>];
  "thread/queue/add": [Message, unknown];
  "thread/queue/list": [OfThread, Page<{ id: string; clientUserMessageId: string }>];
  "thread/queue/delete": [OfThread & { queuedSubmissionId: string }, unknown];
  "turn/start": [Message, { turn: Turn }];
  "turn/interrupt": [OfThread & { turnId: string }, unknown];
};

type Notice<Method, Params> = { method: Method; params: OfThread & Params };

export type Question = { id: number | string } & (
  | Notice<
      "item/commandExecution/requestApproval",
      { itemId: string; command?: string | null; cwd?: string | null; reason?: string | null }
    >
  | Notice<"item/fileChange/requestApproval", { itemId: string; reason?: string | null; grantRoot?: string | null }>
  | Notice<
      "mcpServer/elicitation/request",
      { serverName: string; message: string; _meta: { codex_approval_kind?: string; tool_params?: unknown } | null }
    >
);

type Tokens = { inputTokens: number; cachedInputTokens: number; outputTokens: number };

export type Incoming =
  | Question
  | Notice<"turn/started" | "turn/completed", { turn: Turn }>
  | Notice<"item/started" | "item/completed", { item: Item; turnId: string }>
  | Notice<"item/agentMessage/delta", { turnId: string; itemId: string; delta: string }>
  | Notice<"thread/tokenUsage/updated", { tokenUsage: { last: Tokens } }>
  | Notice<"serverRequest/resolved", { requestId: number | string }>
  | Notice<"thread/closed" | "thread/archived" | "thread/deleted", object>;
