import { resolve } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import type { Message, SessionEvent, Task, ToolCall, ToolMessage, UserMessage } from "../protocol/index.ts";
import { blocksOf, callIdOf, callsOf, reasoningIn } from "../protocol/index.ts";
import { fenced, imageLoader, readLedger, readTasks } from "../session/index.ts";
import { wholeRecords } from "../system/index.ts";
import { diffBetween, diffInArguments, type FileState, fileState, rowOf } from "./calls.ts";
import { agentSays, type Editor, notice, textContent } from "./editor.ts";

/** Shows a session in the editor. */
export type Reporter = {
  report(event: SessionEvent): void;
  /** Sends the whole conversation so far. */
  replay(folder: string): void;
  /** The row of a call that has no result yet. */
  rowOf(callId: string): acp.ToolCall | undefined;
};

/** `before` is the file that it writes, as it was just before. */
type OpenCall = { call: ToolCall; row: acp.ToolCall; before?: { path: string; state: FileState } };

export function createReporter(editor: Editor, workspace: string): Reporter {
  const open = new Map<string, OpenCall>();
  // Most warnings come again with every turn.
  const warned = new Set<string>();

  /** A subagent's calls have its id before their own id and their title. */
  function showCalls(message: Message, owner = ""): void {
    for (const call of callsOf(message)) {
      const own = rowOf(call, workspace);
      const row = { ...own, toolCallId: owner + call.id, title: owner + own.title };
      open.set(row.toolCallId, { call, row });
      editor.send({ sessionUpdate: "tool_call", ...row, status: "pending" });
    }
    if (message.role === "tool") showResult(owner + callIdOf(message), message);
  }

  function showStart(toolCallId: string): void {
    const entry = open.get(toolCallId);
    if (!entry) return;
    const path = entry.row.locations?.[0]?.path;
    if (path && (entry.row.kind === "edit" || entry.row.kind === "delete"))
      entry.before = { path, state: fileState(path) };
    editor.send({ sessionUpdate: "tool_call_update", toolCallId, status: "in_progress" });
  }

  function showResult(toolCallId: string, { content: text, detail, is_error }: ToolMessage): void {
    const entry = open.get(toolCallId);
    if (!open.delete(toolCallId) || !entry) return;
    const { call, before } = entry;
    // It is read at once, since the next call may write the same file.
    const after = before && fileState(before.path);

    async function diff(): Promise<acp.ToolCallContent | undefined> {
      if (detail?.kind !== "change") return undefined;
      const whole = before && (await diffBetween(before.path, before.state, after));
      return whole ?? diffInArguments(resolve(workspace, detail.path), call, detail.change === "added");
    }
    editor.send(async () => ({
      sessionUpdate: "tool_call_update",
      toolCallId,
      status: is_error ? "failed" : "completed",
      content: [(await diff().catch(() => undefined)) ?? textContent(fenced(text, "text"))],
    }));
  }

  function followCalls(event: SessionEvent, owner = ""): void {
    if (event.type === "message") showCalls(event.message, owner);
    if (event.type === "trace" && event.trace.event === "tool_call") showStart(owner + event.trace.call_id);
    if (event.type === "thread") followCalls(event.event, `${event.thread_id}: `);
  }

  return {
    rowOf: (callId) => open.get(callId)?.row,
    report(event) {
      followCalls(event);
      if (event.type === "delta") editor.send(event.kind === "text" ? agentSays(event.text) : agentThinks(event.text));
      if (event.type === "tasks") editor.send(planOf(event.tasks));
      if (event.type === "waiting")
        editor.send(notice(editor, `${event.wait.message} Trying again (${event.wait.attempt}).`));
      if (event.type === "warning" && !warned.has(event.message)) {
        warned.add(event.message);
        editor.send(notice(editor, event.message));
      }
    },
    replay(folder) {
      for (const message of wholeRecords(readLedger(folder, "messages"))) {
        if (message.role === "user" && message.author === "person") editor.send(userSaid(message, folder));
        if (message.role === "assistant") {
          const reasoning = reasoningIn(blocksOf(message));
          if (reasoning) editor.send(agentThinks(reasoning));
          if (message.content) editor.send(agentSays(message.content));
        }
        showCalls(message);
      }
      const tasks = readTasks(folder);
      if (tasks.length > 0) editor.send(planOf(tasks));
    },
  };
}

function agentThinks(text: string): acp.SessionUpdate {
  return { sessionUpdate: "agent_thought_chunk", content: { type: "text", text } };
}

function userSaid({ id, content: text, images = [] }: UserMessage, folder: string): acp.SessionUpdate[] {
  const pictures = images.flatMap((name) => imageLoader(folder)(name) ?? []);
  const blocks: acp.ContentBlock[] = [
    { type: "text", text },
    ...pictures.map(({ base64, mediaType }) => ({ type: "image" as const, data: base64, mimeType: mediaType })),
  ];
  return blocks.map((content) => ({ sessionUpdate: "user_message_chunk", content, messageId: id }));
}

function planOf(tasks: Task[]): acp.SessionUpdate {
  const entries = tasks.flatMap(({ text, status }): acp.PlanEntry[] =>
    status === "deleted"
      ? []
      : [{ content: text, priority: "medium", status: status === "done" ? "completed" : status }],
  );
  return { sessionUpdate: "plan", entries };
}
