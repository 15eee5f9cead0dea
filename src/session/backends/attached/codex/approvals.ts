import type { ApprovalRequest, Preview } from "../../../../protocol/index.ts";
import type { Port } from "../link.ts";
import type { Codex } from "./client.ts";
import { wholeChange } from "./history.ts";
import type { FileChange, Item, Question } from "./wire.ts";

/** Codex asks all its clients at once, and the first answer wins. What cannot be shown whole is left to the others. */
export type Approvals = {
  /** A request to change files only names the item that holds the change. */
  note(item: Item): void;
  ask(codex: Codex, question: Question): void;
  withdraw(id: Question["id"]): void;
  withdrawAll(): void;
};

export function createApprovals(port: Port): Approvals {
  const open = new Map<Question["id"], AbortController>();
  const changes = new Map<string, FileChange[]>();

  function withdraw(id: Question["id"]): void {
    open.get(id)?.abort();
    open.delete(id);
  }

  async function ask(codex: Codex, question: Question): Promise<void> {
    const request = requestOf(question, changes);
    if (!request || open.has(question.id)) return;
    const asking = new AbortController();
    open.set(question.id, asking);
    const approval = await port.person.approve(request, asking.signal);
    const verdict = approval.allow ? "accept" : "decline";
    const isTool = question.method === "mcpServer/elicitation/request";
    codex.answer(
      question.id,
      isTool ? { action: verdict, content: approval.allow ? {} : null } : { decision: verdict },
    );
    // A refusal has no field for a reason.
    if (!approval.allow && approval.note) port.steer(approval.note);
  }

  return {
    note(item) {
      if (item.type === "fileChange" && item.status === "inProgress") changes.set(item.id, item.changes);
      else changes.delete(item.id);
    },
    // It rejects when it is withdrawn, and silence is then the right answer.
    ask: (codex, question) => void ask(codex, question).catch(() => undefined),
    withdraw,
    withdrawAll: () => [...open.keys()].forEach(withdraw),
  };
}

function requestOf(question: Question, changes: Map<string, FileChange[]>): ApprovalRequest | undefined {
  const request = (tool: string, preview: Preview, why?: string | null): ApprovalRequest => {
    const reason = { code: "host_asks", subject: why ?? "" } as const;
    return { call_id: String(question.id), tool, preview, reason, covers_turn: false };
  };
  if (question.method === "item/commandExecution/requestApproval") {
    const { command, cwd, reason } = question.params;
    return command
      ? request("shell", { kind: "command", command, shell: "Codex", folder: cwd ?? "" }, reason)
      : undefined;
  }
  if (question.method === "item/fileChange/requestApproval") {
    const { itemId, reason, grantRoot } = question.params;
    const change = changes.get(itemId);
    return change && !grantRoot ? request("edit_file", { kind: "text", text: wholeChange(change) }, reason) : undefined;
  }
  const { serverName, message, _meta: meta } = question.params;
  if (meta?.codex_approval_kind !== "mcp_tool_call") return undefined;
  return request(serverName, { kind: "text", text: `${message}\n${JSON.stringify(meta.tool_params, null, 2)}` });
}
