import * as z from "zod";
import type { ToolDefinition } from "../../protocol/chat.ts";
import type { Model } from "../../protocol/config.ts";
import type { Frame } from "../../protocol/records.ts";
import type { Tool } from "../tools/tool.ts";

/** Every turn and subagent offers much the same tools. */
const schemas = new WeakMap<z.ZodType, object>();

/** As few fields as will do, since many services refuse those they do not know. A profile's null removes one. */
export function frameOf(model: Model, system: string, tools: readonly Tool[]): Frame {
  const wanted = { stream: true, stream_options: { include_usage: true }, ...model.options };
  const options = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== null));
  return { model: model.model, options, system: system.toWellFormed(), tools: tools.map(definitionOf) };
}

export function definitionOf({ name, description, input, parameters }: Tool): ToolDefinition {
  return { type: "function", function: { name, description, parameters: parameters ?? jsonSchemaOf(input) } };
}

function jsonSchemaOf(input: z.ZodType): object {
  const known = schemas.get(input);
  if (known) return known;
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: "input",
    // zod bounds every integer by the largest safe one, which would be sent with each request.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  schemas.set(input, schema);
  return schema;
}
