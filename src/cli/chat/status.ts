import { basename } from "node:path";
import { addUsage, describeCost, NO_USAGE, type SessionEvent, type Trace } from "../../protocol/index.ts";
import { readLedgerBackwards } from "../../session/index.ts";
import { wholeRecords } from "../../system/index.ts";
import { oneLine, plural, styled } from "../terminal.ts";
import type { Conversation } from "./conversation.ts";

export type Status = {
  watch(event: SessionEvent): void;
  /** Takes the context's size from the session's last request. */
  read(folder: string): void;
  line(conversation: Conversation, workspace: string): string;
};

const MOST_TRACES_READ = 200;
const MODE_STYLES = { plan: "cyan", ask: "dim", auto: "yellow" } as const;

export function createStatus(): Status {
  let context = 0;
  /** The session's own total grows only as each turn ends. */
  let ofTurn = NO_USAGE;

  function count(trace: Trace): void {
    if (trace.event === "llm_request" && trace.budget) context = trace.approx_chars / trace.budget;
    if (trace.event === "llm_response") ofTurn = addUsage(ofTurn, trace.usage);
    if (trace.event === "done") ofTurn = NO_USAGE;
  }

  return {
    watch: (event) => (event.type === "trace" ? count(event.trace) : undefined),
    read(folder) {
      let left = MOST_TRACES_READ;
      for (const trace of wholeRecords(readLedgerBackwards(folder, "trace"))) {
        if (trace.event === "llm_request") return count(trace);
        if (--left === 0) return;
      }
    },
    line(conversation, workspace) {
      const { model, effort } = conversation.settings().model;
      const { usage = NO_USAGE, lane } = conversation.meta();
      const { input, output, cost } = addUsage(usage, ofTurn);
      const session = conversation.open();
      const subagents = session?.subagents().filter(({ state }) => state === "running").length;
      const commands = session?.background().length;
      const facts = [
        oneLine(effort ? `${model} ${effort}` : model, 40),
        `context ${Math.min(100, Math.round(context * 100))}%`,
        cost ? describeCost(cost) : input + output > 0 && describeTokens(input + output),
        subagents && plural(subagents, "subagent"),
        commands && `${commands} in the background`,
        `${lane ? "a copy of " : ""}${oneLine(basename(workspace), 40)}`,
      ];
      const mode = conversation.mode();
      return `  ${styled(MODE_STYLES[mode], mode)}${styled("dim", ["", ...facts.filter(Boolean)].join(" · "))}`;
    },
  };
}

function describeTokens(count: number): string {
  return `${count < 1e6 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`} tokens`;
}
