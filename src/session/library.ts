// The agent as a library: `import { openSession } from "longhaul"`.
export type {
  Approval,
  ApprovalRequest,
  Config,
  Done,
  Effect,
  Message,
  Mode,
  Model,
  Question,
  Rule,
  SessionEvent,
  SessionMeta,
  Trace,
} from "../protocol/index.ts";
export { Failure, type FailureCode } from "../protocol/index.ts";
export { loadSettings, type Settings } from "../system/index.ts";
export { auditSession, sentRequests } from "./ledger/audit.ts";
export { listSessions } from "./ledger/sessions.ts";
export type { Person } from "./loop/gate.ts";
export { openSession, type Session, type SessionOptions, type TurnOptions } from "./session.ts";
export { defineTool, type Tool } from "./tools/tool.ts";
