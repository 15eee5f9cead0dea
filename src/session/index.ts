// One conversation: its ledgers, context, loop, tools, runner and backends.

export { attachedText, imagesToSend, maskedText, tooLong } from "./attachments.ts";
export { usualAddress } from "./backends/attached/codex/client.ts";
export { connectLive } from "./backends/attached/codex/live.ts";
export { connectQueued } from "./backends/attached/codex/queued.ts";
export { type CodexRoute, discover, type Found } from "./backends/attached/codex/threads.ts";
export { type Delivery, messageOf } from "./backends/attached/deliveries.ts";
export { type Host, type HostOptions, openHost } from "./backends/attached/host.ts";
export { listAddOns, setAddOnTrust } from "./backends/managed/add-ons.ts";
export { installRuntime } from "./backends/managed/install.ts";
export { listRuntimes, PROGRAMS, probeRuntime, requireReady } from "./backends/managed/probe.ts";
export { createManagedSession, driverOf } from "./backends/managed/sessions.ts";
export { startOf } from "./context/clip.ts";
export { entryOf } from "./context/entry.ts";
export { createRebuilder, type Recorded, recordedRequests } from "./context/rebuild.ts";
export { requireCopy } from "./copy.ts";
export { type ExplainJob, explain } from "./explain/ask.ts";
export { readExplanations } from "./explain/read.ts";
export { adoptSession, orphanedSessions } from "./ledger/adopt.ts";
export { auditSession, sentRequests } from "./ledger/audit.ts";
export { exportMarkdown, fenced } from "./ledger/export.ts";
export { copyImage, forkSession } from "./ledger/fork.ts";
export { imageLoader, saveImage } from "./ledger/images.ts";
export { advancePending, readPending } from "./ledger/inbox.ts";
export { type LedgerName, ledgerPath, type RecordOf, readLedger, readLedgerBackwards } from "./ledger/ledger.ts";
export { readMeta, titleFrom, writeMeta } from "./ledger/meta.ts";
export { wholeText } from "./ledger/outputs.ts";
export { rootsOf, sessionIdsIn } from "./ledger/places.ts";
export { crashedEnd, lastEnd, openTurnTraces } from "./ledger/recovery.ts";
export { removeSession } from "./ledger/remove.ts";
export {
  copiesOf,
  createSession,
  type FoundSession,
  findSessions,
  latestSession,
  listSessions,
  realWorkspace,
  sessionFolder,
} from "./ledger/sessions.ts";
export { relocateSessions } from "./ledger/settle.ts";
export { contextBudget, lastBudget } from "./loop/budget.ts";
export { definitionOf } from "./loop/frame.ts";
export type { Person } from "./loop/gate.ts";
export { HANDED_OVER, Interruption } from "./loop/turn.ts";
export { type Connection, openConnection } from "./mcp/connection.ts";
export { byName, serverOf, targetOf } from "./mcp/entries.ts";
export { createMcp } from "./mcp/mcp.ts";
export { resultOf, textOf } from "./mcp/result.ts";
export { describeMcpTool } from "./mcp/tools.ts";
export { readWorkspaceList, setMcpTrust } from "./mcp/trust.ts";
export { LIST_FILE, type Mcp } from "./mcp/types.ts";
export { hasDueInput, type Run, runUntilIdle, withTotals } from "./runner.ts";
export { openSession, type SendOptions, type Session, type TurnOptions } from "./session.ts";
export { savedReport } from "./shell/endings.ts";
export { shellKind } from "./shell/programs.ts";
export { checkShell, createShell, type Outcome, type Shell, sandboxAvailable } from "./shell/shell.ts";
export { listSkills } from "./skills/list.ts";
export { invokedSkill } from "./skills/use.ts";
export { readSubagents, threadFolder } from "./subagents/records.ts";
export { createSummarizer, summarize } from "./summary/summary.ts";
export { readTasks } from "./tasks/list.ts";
export { shellEffects } from "./tools/shell.ts";
export { defineTool, type Tool, type ToolResult } from "./tools/tool.ts";
export type { Bounds } from "./turn-setup.ts";
export { requireUndoable } from "./undoable.ts";
export { saveSearch, searchBaseUrl, searchKeyName } from "./web/search-settings.ts";
export { SERVICES } from "./web/services.ts";
