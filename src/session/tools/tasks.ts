import * as z from "zod";
import { describeTasks, type TaskList } from "../tasks/list.ts";
import { argumentsOf, hideBounds, nonEmptyText, unlisted } from "./input.ts";
import { defineTool, type Tool } from "./tool.ts";

const text = nonEmptyText.max(500);
const blocked_by = z.array(z.int()).optional();
const status = z.enum(["pending", "in_progress", "done", "deleted"]);

const input = argumentsOf({
  add: hideBounds(z.array(argumentsOf({ text, blocked_by })).max(100)).optional(),
  update: z
    .array(argumentsOf({ id: z.int(), status: status.optional(), text: text.optional(), blocked_by }))
    .optional(),
  whole_list: unlisted(z.array(argumentsOf({ text, status: status.optional() })).max(100)),
});

export function tasksTool(tasks: TaskList, editor: string): Tool {
  return defineTool({
    name: "tasks",
    description:
      "Keep a checklist for work of several steps. The user sees it, and its open tasks stay in your context. Ids count up from 1. in_progress claims a task; mark it done only when it is.",
    input,
    // The list is the session's own, and no part of the workspace.
    effect: () => ({ class: "read" }),
    run({ whole_list = [], ...given }, { trace }) {
      function apply(edit: typeof given): void {
        const record_id = tasks.edit(edit, editor);
        if (record_id) trace({ event: "task", record_id });
      }
      const known = (text: string) => tasks.all().findLast((task) => task.text === text);

      apply(given);
      for (const { text, status } of whole_list) {
        if (!known(text) && status !== "deleted") apply({ add: [{ text }] });
        const task = known(text);
        if (task && status && status !== task.status) apply({ update: [{ id: task.id, status }] });
      }
      return { text: describeTasks(tasks.all()) };
    },
  });
}
