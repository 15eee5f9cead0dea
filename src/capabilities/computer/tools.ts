import * as z from "zod";
import { admit } from "../../goals/index.ts";
import { asks, READ } from "../../policy/index.ts";
import { CONTENT_OPS } from "../../protocol/index.ts";
import { defineTool, type Tool } from "../../session/index.ts";
import type { BindingUse } from "../bindings.ts";
import type { Drafts } from "./drafts.ts";
import { type Action, fillInput, tickInput } from "./messages.ts";

/** The model never names the window: the binding does. */
export function draftTools(drafts: Drafts, use: BindingUse): Tool[] {
  function acting(name: "fill" | "tick", input: z.ZodType<Action>, description: string): Tool {
    return defineTool({
      name: `${CONTENT_OPS}__${name}`,
      description: `${description} Name the latest observation. It reads back, and gives the next observation.`,
      input,
      endsBatch: true,
      changes: () => [],
      effect() {
        admit(use.context.store, use.goal, use.agent);
        return asks("mcp_tool", `${CONTENT_OPS}/${name}`);
      },
      run: async (action, { signal }) => (await drafts.of(use)).act(name, action, signal),
    });
  }

  const observe = defineTool({
    name: `${CONTENT_OPS}__observe`,
    description:
      "Read the one desktop window in which the user lets you prepare a draft. Prefer a tool or command that can do " +
      "the same. You cannot press anything: when the draft is ready, end your turn, and the user reviews and submits it.",
    input: z.object({}),
    endsBatch: true,
    effect: () => READ,
    run: async (_args, { signal }) => (await drafts.of(use)).observe(signal),
  });
  return [
    observe,
    acting("fill", fillInput, "Replace the text of an element marked [fill]."),
    acting("tick", tickInput, "Set a check box marked [tick]."),
  ];
}
