// Lasting work: goals, their attempts and their checks.

export {
  type Attached,
  type Attachments,
  attachCodex,
  attachedAs,
  attachWorker,
  callerOf,
  detach,
  findThreads,
  reopen,
  viewOf,
  withHosts,
} from "./attached/attachments.ts";
export { automationPrompt, mcpSetup } from "./attached/automation.ts";
export { bind, claim, complete } from "./attached/bridge.ts";
export { openAttachedStore } from "./attached/store.ts";
export { nextTodo, submit } from "./attached/work.ts";
export { agentOf, boundSession, boundSettings, rebind } from "./bindings.ts";
export type { Chat, ChatAnswer, ChatOutcome } from "./chat.ts";
export { beginChat, type ChatWork, recoverChatsInPlace } from "./chat-work.ts";
export { fixChecks, missingFiles, rulesOf, testRulesOf } from "./checks/rules.ts";
export { boundToolsOf, type CapabilityTools, type Context, followWorkspace } from "./context.ts";
export { reportOn } from "./delivery/report.ts";
export { noticeUndoneTurns } from "./delivery/undone.ts";
export { applyGoal, changesOf, fileDiffOf, patchOf, undoGoal } from "./delivery/whole.ts";
export {
  carryOn,
  conclude,
  create,
  evidenceDetail,
  type Goals,
  grant,
  outputBefore,
  remove,
  start,
  stop,
  summarize,
  tryBefore,
} from "./goals.ts";
export { isGranted, offeredGrant } from "./grant.ts";
export { charge } from "./kernel/accounting.ts";
export { type HomeDatabase, hasDatabase, hasOldFile } from "./kernel/database.ts";
export { spentLimits } from "./kernel/decide.ts";
export { editTodo, removeTodo, setActivation, setGoalCheck, setLimits, setObjective } from "./kernel/edits.ts";
export { type Answer, cancelLastGates, gateOf, openGate, resolveGate } from "./kernel/gates.ts";
export { declineCheck, detailOf, stepsOf } from "./kernel/plans.ts";
export { materialsOf } from "./kernel/prompt.ts";
export {
  type Admitted,
  admit,
  askOutcome,
  holdAttempt,
  openReceipt,
  receiptView,
  updateReceipt,
} from "./kernel/receipts.ts";
export {
  type Agent,
  type Claim,
  type Gate,
  type Goal,
  isAttached,
  type Material,
  type Receipt,
} from "./kernel/records.ts";
export {
  changeGoal,
  goalOf,
  isAttemptOpen,
  openAttempts,
  openGates,
  openGoalStore,
  type Store,
  todoOf,
} from "./kernel/store.ts";
export { addTodos } from "./kernel/todos.ts";
export { evidenceView, gateView, statusOf, timelineOf } from "./kernel/views.ts";
export { askToCatchUp, whyInPlace } from "./kernel/work.ts";
export { agentLanePath } from "./lanes/chat.ts";
export { obstacleOf, setupOf } from "./lanes/place.ts";
export { createNeighbours } from "./neighbours.ts";
export { offeredRegistries } from "./network.ts";
export { endingOf, type HeldSession, type SessionHost } from "./sessions.ts";
export { createSupervisor } from "./supervisor.ts";
export { wholeOf } from "./turn.ts";
export { usualCheck } from "./usual-check.ts";
export { createVisits } from "./visits/visits.ts";
