import * as z from "zod";

// The parts of the tools' arguments. A tool's schema is billed with every request, so rules that a model would never
// think of breaking are enforced, but set to undefined in the schema that it sees.

/** Refuses an unknown argument: to ignore `append` or `workdir` would do something other than what was asked. */
export function argumentsOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const schema = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `it does not take ${issue.keys.join(", ")}, only ${Object.keys(shape).join(", ")}`
        : undefined,
  });
  z.globalRegistry.add(schema, { additionalProperties: undefined });
  return schema;
}

export const someText = z.string().min(1).register(z.globalRegistry, { minLength: undefined });

/** A line, a column or a number of lines. */
export const position = z.int().min(1).register(z.globalRegistry, { minimum: undefined }).optional();
