import { defineTool, type Tool } from "../../agent/tools/tool.ts";
import { type AgentReport, agentReport } from "../../protocol/goals.ts";

/** It only takes note. What comes of a report is decided after the turn. */
export function reportTool(onReport: (report: AgentReport) => void): Tool {
  return defineTool({
    name: "report",
    description:
      "Say that the todo is not done, then end your turn. progress: part is done, and you go on in the next turn. " +
      "plan: split it into steps. question: only the user can unblock you. When it is done, just end your turn.",
    input: agentReport,
    endsBatch: true,
    effect: () => ({ class: "read" }),
    run(report) {
      onReport(report);
      return { text: "Noted. End your turn now." };
    },
  });
}
