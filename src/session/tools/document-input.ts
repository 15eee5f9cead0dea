import * as z from "zod";
import { argumentsOf, nonEmptyText } from "./input.ts";

const SCALARS = [z.string(), z.number(), z.boolean(), z.null()] as const;

/** Some services refuse a whole request over a list of types in a tool's schema, so a plainer one is offered than is taken. */
function offeredAs<Schema extends z.ZodType>(offer: object, schema: Schema): Schema {
  z.globalRegistry.add(schema, { type: undefined, anyOf: undefined, ...offer });
  return schema;
}

const styledCell = argumentsOf({
  // Without the title, zod would fold these into a list.
  value: offeredAs({ anyOf: [{ type: "string", title: "text" }, { type: "number" }] }, z.union(SCALARS)).optional(),
  formula: z.string().optional(),
  format: z.string().optional(),
  bold: z.boolean().optional(),
});

export const sheetsSchema = z.array(
  argumentsOf({
    name: z.string(),
    rows: z.array(z.array(z.union([...SCALARS, styledCell]))).describe("Header first. Strings stay text"),
    formats: z
      .array(offeredAs({ type: "string" }, z.string().nullable()))
      .optional()
      .describe("Per column, as #,##0.00. yyyy-mm-dd makes dates of ISO strings"),
  }),
);

export const documentInput = argumentsOf({
  path: nonEmptyText,
  markdown: z.string().optional().describe("![](file) embeds a local image or SVG"),
  sheets: sheetsSchema.optional(),
  source: z
    .string()
    .optional()
    .describe("Instead, a file of Markdown or of sheets as JSON, which you can edit to revise"),
  replace: z.boolean().optional().describe("Only to overwrite the user's own"),
});

/** `images` has the path for each image's address. It is settled before the policy judges the call, and no other is read. */
export type DocumentArgs = z.infer<typeof documentInput> & { images?: Map<string, string> };
