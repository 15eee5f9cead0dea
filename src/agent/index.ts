// The agent as a library: `import { openSession } from "longhaul"`.
export type { Config, Model } from "../protocol/config.ts";
export type { Approval, ApprovalRequest, Question, SessionEvent } from "../protocol/events.ts";
export { Failure, type FailureCode } from "../protocol/failure.ts";
export type { Effect, Mode, Rule } from "../protocol/policy.ts";
export type { Done, Message, SessionMeta, Trace } from "../protocol/records.ts";
export { loadSettings, type Settings } from "../system/settings.ts";
export { auditSession, sentRequests } from "./ledger/audit.ts";
export { listSessions } from "./ledger/sessions.ts";
export type { Person } from "./loop/gate.ts";
export { openSession, type Session, type SessionOptions, type TurnOptions } from "./session.ts";
export { defineTool, type Tool } from "./tools/tool.ts";
