import { randomBytes } from "node:crypto";
import * as z from "zod";
import { Failure, SUBAGENT_ROUNDS } from "../../protocol/index.ts";
import { withHome, withRealNames } from "../../workspace/index.ts";
import { lockOutputDir } from "../subagents/confine.ts";
import type { ParentContext } from "../subagents/run.ts";
import type { Subagents } from "../subagents/subagents.ts";
import { argumentsOf, nonEmptyText } from "./input.ts";
import { defineTool, type Tool } from "./tool.ts";

const input = argumentsOf({
  type: z.enum(["explore", "worker"]),
  delivery: z.enum(["joined", "deferred"]).default("joined"),
  task: nonEmptyText.describe("It sees nothing else: say what to do, where to look and what to report."),
  output_dir: z.string().optional().describe("Required for a worker."),
});

export function subagentTool(subagents: Subagents, parent: ParentContext): Tool {
  return defineTool({
    name: "subagent",
    description: `Hand independent work to a subagent, keeping its reading out of your context. explore reads files and the web (${SUBAGENT_ROUNDS.explore} rounds); worker also writes, only under output_dir (${SUBAGENT_ROUNDS.worker} rounds). Neither runs commands. joined returns its report, and those in one reply run in parallel; deferred returns at once, and a receipt arrives later.`,
    input,
    parallel: true,
    locate: async ({ output_dir, ...args }, { workdir }) => ({
      ...args,
      output_dir: output_dir && (await withRealNames(workdir, withHome(output_dir))),
    }),
    // Each of the worker's own writes is recorded for undo.
    changes: () => [],
    effect({ type, output_dir }, scope) {
      if (type === "worker")
        return { class: "write", reason: { code: "worker_writes", subject: lockOutputDir(output_dir, scope) } };
      if (output_dir)
        throw new Failure("bad_input", "An explore subagent cannot write, so it takes no output_dir. Use a worker.");
      return { class: "read" };
    },
    preview: ({ task }) => ({ kind: "text", text: task }),
    async run({ type, delivery, task, output_dir }, context) {
      const { callId, signal, trace } = context;
      const id = `s_${randomBytes(4).toString("hex")}`;
      const locked = type === "worker" ? lockOutputDir(output_dir, context) : undefined;
      const ended = subagents.start(
        { id, call_id: callId, at: Date.now(), type, delivery, task, output_dir: locked },
        parent,
      );
      trace({ event: "subagent", subagent_id: id, state: "running" });
      const detail = { kind: "subagent", subagent_id: id } as const;
      if (delivery === "deferred") {
        return {
          text: `Started subagent ${id}. Its receipt will come by itself: do other work, or end your turn.`,
          detail,
        };
      }

      const stop = (): void => subagents.stop(id);
      signal.addEventListener("abort", stop);
      const { report, subagent } = await ended.finally(() => signal.removeEventListener("abort", stop));
      return { text: report, failed: subagent.state !== "completed", detail };
    },
  });
}
