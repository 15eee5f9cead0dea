import * as z from "zod";
import { COMPUTER, httpServerSchema, stdioServerSchema } from "../protocol/index.ts";

export const MANIFEST = "longhaul-extension.json";

export const extensionId = z.string().regex(/^[a-z][a-z0-9-]{0,29}$/, "Use up to 30 small letters, digits and -");
const operationId = z.string().regex(/^(?!.*__)[a-z][\w-]{0,29}$/i, "Use up to 30 letters, digits, - and single _");

/** A write is confirmed if this tool's answer contains the write's argument named by `contains`. */
const readback = z.strictObject({
  tool: z.string().min(1),
  /** For each of this tool's arguments, the argument of the write that gives its value. */
  arguments: z.record(z.string(), z.string()).default({}),
  contains: z.string().min(1),
  /** The answer must be that and nothing more, as for a write that replaces a text. */
  exact: z.boolean().optional(),
});

const operation = z
  .strictObject({
    id: operationId,
    /** The server's name for it, if that is not `id`. */
    tool: z.string().min(1).optional(),
    effect: z.enum(["read", "write"]),
    readback: readback.optional(),
  })
  .transform((written) => ({ ...written, tool: written.tool ?? written.id }));

function haveOwnIds(items: { id: string }[]): boolean {
  return new Set(items.map(({ id }) => id)).size === items.length;
}

const capability = z.strictObject({
  id: extensionId,
  /** Desktop applications whose work this does through an API. Computer use then keeps out of them. */
  applications: z.array(z.string()).default([]),
  operations: z.array(operation).min(1).refine(haveOwnIds, "Two operations have one id"),
});

export const manifestSchema = z
  .strictObject({
    id: extensionId,
    version: z.string().min(1).max(50),
    server: z.union([stdioServerSchema, httpServerSchema], 'It needs a "command" or a "url"'),
    capabilities: z.array(capability).min(1).refine(haveOwnIds, "Two capabilities have one id"),
  })
  .refine(
    ({ id, capabilities }) =>
      id === COMPUTER ||
      capabilities.flatMap(({ operations }) => operations).every((one) => one.effect === "read" || one.readback),
    'Each operation whose effect is "write" needs a readback',
  );

export type Manifest = z.infer<typeof manifestSchema>;
export type Operation = z.infer<typeof operation>;
export type Readback = z.infer<typeof readback>;
