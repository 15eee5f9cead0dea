import * as z from "zod";
import { defineTool, type Tool } from "../../agent/tools/tool.ts";
import { checkLine } from "../../protocol/goals.ts";

const step = z.object({
  text: z.string().trim().min(1).max(2000),
  check: checkLine
    .optional()
    .describe("A shell line that exits with 0 only if the step is done. The user must accept it."),
});

const input = z
  .object({
    status: z.enum(["progress", "plan", "question"]),
    text: z.string().trim().min(1).max(4000).describe("What is done and what is next; why this plan; or the question."),
    steps: z.array(step).max(50).optional().describe("For a plan, in order. Each must stand alone and fit one turn."),
  })
  .refine(({ status, steps }) => status !== "plan" || steps?.length, "A plan needs steps");

export type Report = z.infer<typeof input>;

/** It only takes note. What comes of a report is decided after the turn. */
export function reportTool(onReport: (report: Report) => void): Tool {
  return defineTool({
    name: "report",
    description:
      "Say that the todo is not done, then end your turn. progress: part is done, and you go on in the next turn. " +
      "plan: split it into steps. question: only the user can unblock you. When it is done, just end your turn.",
    input,
    endsBatch: true,
    effect: () => ({ class: "read" }),
    run(report) {
      onReport(report);
      return { text: "Noted. End your turn now." };
    },
  });
}
