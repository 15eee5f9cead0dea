import { resolve } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import type { Approval, ApprovalRequest, Preview, Question } from "../protocol/index.ts";
import { describeReason, Failure, ruleText } from "../protocol/index.ts";
import { fenced, type Person } from "../session/index.ts";
import { fieldsOf, textOf } from "../system/index.ts";
import { proposedDiff } from "./calls.ts";
import { agentSays, type Editor, textContent } from "./editor.ts";
import type { Reporter } from "./updates.ts";

const APPROVALS = new Map<string, Approval>([
  ["once", { allow: true, once: true }],
  ["turn", { allow: true }],
  ["always", { allow: true, always: true }],
]);

const ASKED_IN_WORDS =
  "This editor cannot wait for an answer. The user has been shown your question, and will answer in their next message. End your turn now.";
const NOT_ANSWERED = "The user chose not to answer. Make the safest reasonable choice and say which, or stop.";

/** Asks in the editor. `stop` is called when it cancels a request for permission. */
export function editorPerson(editor: Editor, reporter: Reporter, workspace: string, stop: () => void): Person {
  const { client, sessionId } = editor;
  const until = (signal: AbortSignal): acp.SendRequestOptions => ({
    cancellationSignal: signal,
    stopWaitingOnCancel: true,
  });

  return {
    async approve(request, signal) {
      const content = [await contentOf(request.preview, workspace), textContent(whyAsked(request))];
      const toolCall = { ...reporter.rowOf(request.call_id), toolCallId: request.call_id, content };
      const options = optionsFor(request);
      await editor.sent();
      const { outcome } = await client.request(
        "session/request_permission",
        { sessionId, toolCall, options },
        until(signal),
      );
      if (outcome.outcome === "cancelled") stop();
      signal.throwIfAborted();
      const chosen = options.find(({ optionId }) => "optionId" in outcome && optionId === outcome.optionId);
      return APPROVALS.get(chosen?.optionId ?? "") ?? { allow: false };
    },

    async answer(question, signal) {
      // A request for permission could carry the options, but a client that allows everything would then pick one.
      if (!editor.capabilities.elicitation?.form) {
        editor.send(
          agentSays(`\n\n${[question.question, ...question.options.map((each) => `- ${each}`)].join("\n")}\n\n`),
        );
        throw new Failure("unavailable", ASKED_IN_WORDS);
      }
      await editor.sent();
      const response = await client.request("elicitation/create", formFor(question, sessionId), until(signal));
      const { answer, choice } = fieldsOf(response.action === "accept" && response.content);
      const said = [textOf(choice), textOf(answer).trim()].filter(Boolean).join("\n");
      if (!said) throw new Failure("refused", NOT_ANSWERED);
      return said;
    },
  };
}

function optionsFor({ covers_turn, offer = [] }: ApprovalRequest): acp.PermissionOption[] {
  const options: acp.PermissionOption[] = [{ optionId: "once", kind: "allow_once", name: "Allow" }];
  if (covers_turn)
    options.push({ optionId: "turn", kind: "allow_always", name: "Allow this turn's changes and commands" });
  if (offer.length > 0)
    options.push({
      optionId: "always",
      kind: "allow_always",
      name: `Always allow ${offer.map(ruleText).join(", ")} here`,
    });
  return [...options, { optionId: "deny", kind: "reject_once", name: "Deny" }];
}

function whyAsked({ reason, also = [], gaps = [] }: ApprovalRequest): string {
  const why = `This call ${[reason, ...also].map(describeReason).join(", and ")}.`;
  const unsaved = gaps.length > 0 ? [`Undo cannot restore: ${gaps.map(({ path }) => path).join(", ")}`] : [];
  return fenced([why, ...unsaved].join("\n"), "text");
}

async function contentOf(preview: Preview, workspace: string): Promise<acp.ToolCallContent> {
  if (preview.kind === "text") return textContent(fenced(preview.text, "text"));
  if (preview.kind === "command") return textContent(fenced(preview.command, preview.shell));
  return (
    (await proposedDiff(resolve(workspace, preview.path), preview.diff)) ?? textContent(fenced(preview.diff, "diff"))
  );
}

function formFor({ call_id, question, options }: Question, sessionId: string): acp.CreateElicitationRequest {
  const properties: acp.ElicitationSchema["properties"] =
    options.length > 0
      ? {
          choice: { type: "string", title: "Choose", enum: options },
          answer: { type: "string", title: "Or in your own words" },
        }
      : { answer: { type: "string", title: "Your answer" } };
  return {
    mode: "form",
    sessionId,
    toolCallId: call_id,
    message: question,
    requestedSchema: { type: "object", properties },
  };
}
