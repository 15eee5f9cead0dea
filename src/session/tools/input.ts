import * as z from "zod";

const RULES = ["minLength", "maxItems", "minimum", "exclusiveMinimum", "maximum", "additionalProperties"];
const NO_RULES = Object.fromEntries(RULES.map((rule) => [rule, undefined]));

/** Leaves this schema's bounds out of what the model is sent, to save tokens. They are still enforced. */
export function hideBounds<Schema extends z.ZodType>(schema: Schema): Schema {
  z.globalRegistry.add(schema, NO_RULES);
  return schema;
}

/** An argument that the model is not offered. Other agents' arguments are translated into it. */
export function unlisted<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<Schema> {
  const optional = schema.optional();
  z.globalRegistry.add(optional, { unlisted: true });
  return optional;
}

/** Refuses an unknown argument: to ignore `append` or `workdir` would do something other than what was asked. */
export function argumentsOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const offered = Object.entries(shape).flatMap(([name, field]) => (z.globalRegistry.get(field)?.unlisted ? [] : name));
  const schema = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `it does not take ${issue.keys.join(", ")}, only ${offered.join(", ")}`
        : undefined,
  });
  return hideBounds(schema);
}

export const nonEmptyText = hideBounds(z.string().min(1));

/** A line, a column or a number of lines. */
export const position = hideBounds(z.int().min(1)).optional();
