import * as z from "zod";
import { saying } from "../issues.ts";
import { MAX_MESSAGE_CHARS } from "../messages.ts";
import { t } from "../text.ts";

/** `output` is never set: it only carries the type. */
export type Method<Input extends z.ZodType, Output> = { input: Input; output?: Output };

/** Declares a method by the fields of its input, which the engine checks, and the type of its result. */
export function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
): { gives<Output = void>(): Method<z.ZodObject<Shape, z.core.$strict>, Output> } {
  return { gives: () => ({ input: z.strictObject(shape) }) };
}

/** The `id` of a `SessionSummary`. */
export const session = z.string().min(1);

/** A folder under the session's `threads/`, such as `explain`. Without it, the session's own conversation. */
export const thread = z
  .string()
  .regex(/^\w[\w-]*$/)
  .optional();

/** A ledger's letter and a line's number. */
export const recordId = z.string().regex(/^[mecir][1-9]\d*$/);

/** Which page: the records just `before`, just `after` or `around` an id, else the last. `after: "start"` is the first. */
export const paging = {
  before: recordId.optional(),
  after: recordId.or(z.literal("start")).optional(),
  around: recordId.optional(),
  limit: z.int().min(1).max(1000).default(200),
};

export type Paging = z.infer<z.ZodObject<typeof paging>>;

export const typedText = z.string().refine((text) => text.length <= MAX_MESSAGE_CHARS, saying(t("input.too_long")));
