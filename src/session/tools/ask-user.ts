import * as z from "zod";
import type { Person } from "../loop/gate.ts";
import { argumentsOf, nonEmptyText } from "./input.ts";
import { defineTool, type Tool } from "./tool.ts";

const NOBODY =
  "Nobody is there to answer. Make the safest reasonable choice and say which, or stop and say what you need.";

export function askUserTool(person: Person | undefined): Tool {
  return defineTool({
    name: "ask_user",
    description:
      "Ask the user one question and wait. Only for a decision that is theirs and that you cannot look up; never to ask permission for a tool. They may pick an option or type anything. Later calls in the same reply are skipped.",
    input: argumentsOf({ question: nonEmptyText, options: z.array(z.string()).optional() }),
    endsBatch: true,
    effect: () => ({ class: "read" }),
    async run({ question, options = [] }, { signal, callId, trace }) {
      const answer = await person?.answer({ call_id: callId, question, options }, signal);
      trace({ event: "question", call_id: callId, answered: answer !== undefined });
      return answer === undefined ? { text: NOBODY, failed: true } : { text: answer, detail: { kind: "answer" } };
    },
  });
}
