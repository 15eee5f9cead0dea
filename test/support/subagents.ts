import { RECEIPT_PREFIX } from "../../src/session/subagents/receipt.ts";
import { type ModelRequest, type Reply, type Script, says } from "./model.ts";

export const isSubagent = (request: ModelRequest) => request.messages[0].content.startsWith("You are a subagent");

export const receiptsIn = (request: ModelRequest) =>
  request.messages.map((message) => message.content).filter((text) => text.startsWith(RECEIPT_PREFIX));

/** Subagents' requests come in any order, so each reply is chosen from the request's own history. */
export function byRole(main: Reply[], subagent: (task: string, round: number) => Reply | Promise<Reply>): Script {
  return (request) => {
    const round = request.messages.filter((message) => message.tool_calls).length;
    return isSubagent(request) ? subagent(request.messages[1].content, round) : (main[round] ?? says("Done."));
  };
}
