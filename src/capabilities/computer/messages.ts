import * as z from "zod";

// What the executor and the engine say to each other, as the arguments and results of MCP tools.

const element = { observation: z.string(), element: z.string().describe("Such as e3.") };

export const fillInput = z.object({ ...element, text: z.string().max(100_000) });
export const tickInput = z.object({ ...element, checked: z.boolean() });

export type Action = z.infer<typeof fillInput> | z.infer<typeof tickInput>;

const control = z.strictObject({
  id: z.string(),
  role: z.string(),
  name: z.string(),
  value: z.string().optional(),
  checked: z.boolean().optional(),
  /** The one action that it takes. */
  takes: z.enum(["fill", "tick"]).optional(),
});

const observation = z.strictObject({
  id: z.string(),
  controls: z.array(control),
  /** Something was set in this run of the application, and all that was set is still there. */
  holds_draft: z.boolean(),
});

const refusal = z.enum([
  "no_window",
  "ambiguous",
  "too_large",
  "unresponsive",
  "stale",
  "restarted",
  "changed",
  "wrong_element",
  "locked",
  "dialog",
]);

/** Without `effect`, nothing was sent to the application. The executor reports facts, and can ask for nothing. */
export const report = z.strictObject({
  effect: z.enum(["confirmed", "differs", "unknown"]).optional(),
  observation: observation.optional(),
  refusal: refusal.optional(),
});

export const desktop = z.strictObject({
  windows: z.array(z.strictObject({ application: z.string(), window: z.string() })),
  lock: z.enum(["locked", "unlocked", "undetectable"]),
});

export type Control = z.infer<typeof control>;
export type Observation = z.infer<typeof observation>;
export type Refusal = z.infer<typeof refusal>;
export type Report = z.infer<typeof report>;
export type Desktop = z.infer<typeof desktop>;
