// Records, methods, events, failure codes and texts. It runs in a browser too.

export {
  type AttachedMessage,
  type AttachedNews,
  type AttachmentView,
  CAPABILITIES,
  type CodexServer,
  type HostCapabilities,
  isUndecided,
  type ThreadDescriptor,
} from "./attached.ts";
export type {
  Binding,
  BindingState,
  BindingView,
  CallResult,
  ExtensionView,
  OfferedTool,
  ReceiptView,
} from "./capabilities.ts";
export {
  CONFLICT_CAUSES,
  type Comparison,
  type Conflict,
  type ConflictCause,
  commentsKey,
  type FileChange,
  type FileDiff,
  GAP_CAUSES,
  type Gap,
  type GapCause,
  isPartial,
  type LineSpan,
  type PathChange,
  REPOSITORY_CAUSES,
  type Removed,
  type RepositoryChange,
  type RepositoryReport,
  type Rewind,
  type SessionChanges,
  type TurnChanges,
  type UndoReport,
  type UndoRequest,
  yieldsToForce,
} from "./changes.ts";
export { columnName } from "./column-name.ts";
export {
  COMPUTER,
  CONTENT_OPS,
  type Destination,
  type DraftFacts,
  type DraftScope,
  type DraftTerms,
  type DraftView,
  type Handover,
  MAX_RETRIES,
  type Readiness,
  type StopReason,
  type Target,
} from "./computer.ts";
export type { Api as ModelApi, Choice, ModelFacts, Price, StatedFacts } from "./config.ts";
export {
  APIS,
  type Config,
  configSchema,
  DEFAULT_CONTEXT_CHARS,
  EFFORTS,
  type Effort,
  type LedgerPlace,
  type Limits,
  limitsSchema,
  type Model,
  type Profile,
  profileSchema,
  type ShellKind,
} from "./config.ts";
export { type Connection, type Outcome, resultOf } from "./connection.ts";
export {
  ANSWER_TOOL,
  type AppView,
  type ConnectionDetail,
  type ConnectionState,
  type ConnectionView,
  type ConnectorCapability,
  type ConnectorNews,
  type DeadReason,
  defaultPolicy,
  type EffectKind,
  type EventView,
  HIGHEST,
  type IngressMode,
  LARK_DOMAINS,
  type LarkDecision,
  larkDecision,
  type MaterialView,
  type Policy,
  type Receipt,
  type Rejection,
  type Requirement,
  type Source,
  type Stage,
  type Urgency,
} from "./connectors.ts";
export { EVENT_CHANNEL, WINDOW_IS_OPEN } from "./desktop.ts";
export type { ClientEvent, EngineEvent, MenuCommand, News, SessionNews, Subject } from "./engine-events.ts";
export type {
  Approval,
  ApprovalRequest,
  AskedCall,
  BackgroundCommand,
  JobEnding,
  JobReport,
  Preview,
  Question,
  SessionEvent,
} from "./events.ts";
export { causeOf, Failure, type FailureCode, type FailureReport, reportOf, systemCode } from "./failure.ts";
export {
  type AgentReport,
  agentReport,
  type Budget,
  type BudgetChange,
  DEFAULT_TESTS,
  type Deliver,
  type DeliveryChoice,
  deliveryChoice,
  type GoalDraft,
  goalDraft,
  type Quota,
  type TodoDraft,
} from "./goal-drafts.ts";
export { changedInAll, readEvidence, wasUndone, withoutRenames } from "./goal-evidence.ts";
export { type CheckStory, DOUBTS, proofOf } from "./goal-proof.ts";
export type {
  Action,
  AgentView,
  AttemptOutcome,
  ChangedFiles,
  CheckBefore,
  CheckRun,
  Delivery,
  Doubt,
  EvidenceDetail,
  EvidenceView,
  Exchange,
  FolderChange,
  GateKind,
  GateView,
  GoalFileDiff,
  GoalState,
  GoalStatus,
  GoalSummary,
  Grant,
  Hold,
  ProofView,
  RunDecision,
  Standing,
  TimelineEntry,
  TodoStatus,
  TodoView,
} from "./goals.ts";
export { describeIssues, issuesIn } from "./issues.ts";
export type * from "./lanes.ts";
export { type Language, languageOf } from "./language.ts";
export { advanceLive, type Live, type LiveEvent } from "./live.ts";
export {
  type HttpServer,
  httpServerSchema,
  type McpServer,
  type McpServerStatus,
  type McpState,
  type McpStatus,
  type StdioServer,
  stdioServerSchema,
  type WorkspaceMcpList,
} from "./mcp.ts";
export {
  type Block,
  callsIn,
  IMAGE_LIMITS,
  MAX_ATTACHED_BYTES,
  MAX_MESSAGE_CHARS,
  type ModelMessage,
  PATH_NAMES,
  pathOf,
  reasoningIn,
  type ToolCall,
  type ToolDefinition,
  targetOf,
  textIn,
  type WireState,
} from "./messages.ts";
export { type Preferences, preferencesSchema } from "./methods/app.ts";
export type { Assignment, Claim, Settlement } from "./methods/attached.ts";
export { capabilityMethods } from "./methods/capabilities.ts";
export type { ChangeOrigin, ClosingSummary } from "./methods/changes.ts";
export { computerMethods } from "./methods/computer.ts";
export { connectorMethods } from "./methods/connectors.ts";
export { EXPLAIN_THREAD, type Explanation, explainMethods, type Passage, passageAround } from "./methods/explain.ts";
export {
  type DocxElement,
  type DocxNode,
  type FilePreview,
  type FilesPlace,
  PREVIEW_ROWS,
  type PreviewPart,
  type SheetCells,
  type SheetRange,
} from "./methods/files.ts";
export { ASKED_CHARS, type Asked, type Found, type HistoryPage, type Mark, type Within } from "./methods/history.ts";
export type { Chart, ChartPoint, LedgerKind, LedgerRecord, RequestPart, RequestView } from "./methods/ledgers.ts";
export { type Paging, recordId } from "./methods/method.ts";
export type { Halt, SessionHit, SessionStatus, SessionSummary } from "./methods/sessions.ts";
export type { ModelTest, SettingsView } from "./methods/settings.ts";
export { HIDDEN_VALUE, type McpEntry, type SearchOption, type SearchView } from "./methods/tool-settings.ts";
export type { Need, NeedRequest } from "./methods/turns.ts";
export type { FolderListing, Workspace } from "./methods/workspaces.ts";
export {
  type Api,
  apiOver,
  type CheckedInputOf,
  type InputOf,
  METHOD_NAMES,
  type MethodName,
  methods,
  type OutputOf,
} from "./methods.ts";
export { splitFiles, withFiles } from "./named-files.ts";
export { type Network, networkSchema, parseHost } from "./network.ts";
export { createNoticer, NOTICE_WORDS, type Notice } from "./notices.ts";
export { connectPage } from "./page.ts";
export { escapePattern, occurrencesOf } from "./pattern.ts";
export {
  type Access,
  alwaysAsks,
  describeReason,
  type Effect,
  MODES,
  type Mode,
  modeOf,
  type Reason,
  type ReasonCode,
  type Rule,
  riskOf,
  ruleSchema,
  ruleText,
} from "./policy.ts";
export {
  API_NAMES,
  type ChoiceChange,
  changedChoice,
  completeAddress,
  freeName,
  type Health,
  isSameAddress,
  isSameModel,
  MODEL_CAPABILITIES,
  type ModelCapabilities,
  type ModelLimits,
  missedPlan,
  type Preset,
  type Probe,
  type ProfileReport,
  presetAmong,
  RESERVED_NAMES,
  routeOf,
  sameModelAmong,
  withModel,
} from "./profiles.ts";
export { reasonIn } from "./reasons.ts";
export {
  type AssistantMessage,
  type ContextRecord,
  type CutCause,
  type CutRule,
  type Done,
  type Frame,
  type HostStatus,
  type InboxChange,
  type InboxRecord,
  type Input,
  type InputOrigin,
  isBackground,
  LEDGER_VERSION,
  type LearnedBudget,
  type LeftOut,
  lineOf,
  type Message,
  type MessageBody,
  type MessageContent,
  type MessageState,
  type NoteCause,
  type Part,
  type PermissionDecision,
  type QueuedInput,
  type RequestDelta,
  type SessionMeta,
  type Stamp,
  type Synthetic,
  type Tally,
  type TaskChange,
  type ToolDetail,
  type ToolMessage,
  type Trace,
  type TraceBody,
  type TraceEvent,
  type TurnEnd,
  trimsHistory,
  UNANSWERED,
  type UserMessage,
} from "./records.ts";
export {
  type AcpKind,
  type AddOn,
  acpName,
  type DrivenKind,
  type ExecutionMode,
  type InstallProgress,
  isAcp,
  MANAGED_KINDS,
  type ManagedKind,
  ourNameFor,
  type RuntimeKind,
  type RuntimeProbe,
  type RuntimeView,
  runtimeKind,
  WHOSE_TOOLS,
} from "./runtimes.ts";
export { loadMarkdownReader, type MarkdownReader, personsWordsIn, THEY_SAID } from "./shown.ts";
export type { Skill, SkillList, SkillProblem } from "./skills.ts";
export { connectSocket, MAX_FRAME_BYTES, type ServerFrame } from "./socket-client.ts";
export {
  blocksOf,
  callIdOf,
  callsOf,
  DEFAULT_WIRE,
  detailsOf,
  EMPTY_REASONING,
  hasWireState,
  lacksReasoning,
  modelMessageOf,
  type Patch,
  patched,
  removeReasoning,
  replaceCalls,
  type SentMessage,
  sentForm,
  storedReply,
  storedResult,
  storedTool,
  toolOf,
} from "./stored.ts";
export { type Dispatch, SUBAGENT_ROUNDS, type Subagent, type SubagentState } from "./subagents.ts";
export type { FailedCommand, OpenItem, OpenTask, Summary } from "./summary.ts";
export { blockersOf, isOpen, type Task } from "./tasks.ts";
export {
  english,
  inLanguage,
  mapStrings,
  paramsOf,
  type Text,
  t,
  translate,
  type Worded,
  worded,
  wordingOf,
} from "./text.ts";
export { addCosts, addUsage, type Cost, costOf, describeCost, NO_USAGE, type Usage, type Wait } from "./usage.ts";
export { SEARCH_NAMES, type SearchService, type WebSettings, webSchema } from "./web.ts";
