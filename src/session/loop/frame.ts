import * as z from "zod";
import { optionsOf, wantsSignedCalls } from "../../model/index.ts";
import type { Frame, Model, ToolDefinition } from "../../protocol/index.ts";
import { DEFAULT_WIRE, storedTool, toolOf } from "../../protocol/index.ts";
import { sha256 } from "../../system/index.ts";
import type { Tool } from "../tools/tool.ts";

/** Every turn and subagent offers much the same tools. */
const schemas = new WeakMap<z.ZodType, object>();

const CACHE_KEY_CHARS = 32;

/** `folder` is the conversation's. Its digest tells the service which requests share a cache. */
export function frameOf(model: Model, system: string, tools: readonly Tool[], folder: string): Frame {
  return {
    wire: model.api ?? DEFAULT_WIRE,
    model: model.model,
    options: optionsOf(model, sha256(folder).slice(0, CACHE_KEY_CHARS)),
    system: system.toWellFormed(),
    tools: tools.map(definitionOf).map(storedTool),
    ...(wantsSignedCalls(model) && { signs_calls: true }),
  };
}

export function definitionOf({ name, description, input, parameters }: Tool): ToolDefinition {
  return { name, description, parameters: parameters ?? jsonSchemaOf(input) };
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
      for (const [name, field] of Object.entries(jsonSchema.properties ?? {}))
        if (typeof field === "object" && field.unlisted) delete jsonSchema.properties?.[name];
    },
  });
  schemas.set(input, schema);
  return schema;
}

/** The server's tool that a service's refusal of a request names, by its name or by its place in the list. */
export function refusedTool({ tools }: Frame, refusal: string): string | undefined {
  // Groq refuses a call that the model got wrong in much the same words.
  if (refusal.includes("tool_use_failed")) return undefined;
  const names = tools.map((tool) => toolOf(tool).name);
  const words = new Set(refusal.match(/[\w-]+/g));
  const place = /(?:function_declarations|tools(?!.*function_declarations))[.[](\d+)/.exec(refusal)?.[1];
  const name = names.find((name) => name.includes("__") && words.has(name)) ?? names[Number(place)];
  return name?.includes("__") ? name : undefined;
}

export function withoutTool(frame: Frame, name: string): Frame {
  return { ...frame, tools: frame.tools.filter((tool) => toolOf(tool).name !== name) };
}
