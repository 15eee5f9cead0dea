import * as z from "zod";

// What the executor and the engine say to each other, as the arguments and results of MCP tools.

const element = { observation: z.string(), element: z.string().describe("Such as e3.") };

export const fillInput = z.object({ ...element, text: z.string().max(100_000) });
export const tickInput = z.object({ ...element, checked: z.boolean() });

export type Action = z.infer<typeof fillInput> | z.infer<typeof tickInput>;

/** Which window of which process it is, whatever its title, and which page it shows. Neither holds any of its text. */
const handle = z.strictObject({ window: z.string(), page: z.string() });

/** `isBound` once this attempt has seen the window, after which no other will do. */
export const aimInput = z.object({
  application: z.string(),
  window: z.string(),
  handle: handle.optional(),
  isBound: z.boolean(),
});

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
  handle,
  controls: z.array(control),
  /** Something was set in this window, and all that was set is still there. */
  holds_draft: z.boolean(),
});

const refusal = z.enum([
  "no_window",
  "ambiguous",
  "too_large",
  "unresponsive",
  "stale",
  "closed",
  "elsewhere",
  "unsupported",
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

export type Aim = z.infer<typeof aimInput>;
export type Handle = z.infer<typeof handle>;
export type Control = z.infer<typeof control>;
export type Observation = z.infer<typeof observation>;
export type Refusal = z.infer<typeof refusal>;
export type Report = z.infer<typeof report>;
export type Desktop = z.infer<typeof desktop>;
