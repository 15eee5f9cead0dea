import * as z from "zod";

const RULES = ["minLength", "maxItems", "minimum", "exclusiveMinimum", "maximum", "additionalProperties"];
const NO_RULES = Object.fromEntries(RULES.map((rule) => [rule, undefined]));

/** Schemas are billed with every request. The bounds of this one are enforced, but too obvious to tell the model. */
export function unsaid<Schema extends z.ZodType>(schema: Schema): Schema {
  z.globalRegistry.add(schema, NO_RULES);
  return schema;
}

/** Refuses an unknown argument: to ignore `append` or `workdir` would do something other than what was asked. */
export function argumentsOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const schema = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `it does not take ${issue.keys.join(", ")}, only ${Object.keys(shape).join(", ")}`
        : undefined,
  });
  return unsaid(schema);
}

export const someText = unsaid(z.string().min(1));

/** A line, a column or a number of lines. */
export const position = unsaid(z.int().min(1)).optional();
