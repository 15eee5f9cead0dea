import * as z from "zod";
import { webSchema } from "./web.ts";

const count = z.int().positive();

export const limitsSchema = z.object({
  maxSteps: count.default(50),
  contextCharLimit: count.default(100_000),
  maxToolOutputChars: count.default(20_000),
  maxReadChars: count.default(50_000),
  maxSearchResults: count.default(50),
  bashTimeoutMs: count.default(60_000),
});

/** One model at one address. Its key is kept apart, under the profile's name. */
export const profileSchema = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/ }),
  model: z.string().min(1),
  contextCharLimit: count.optional(),
  /** Added to every request body, for what only this service takes: `max_tokens`, `thinking`, `reasoning_effort`. */
  options: z.record(z.string(), z.unknown()).optional(),
  /** For a million tokens. */
  price: z
    .strictObject({ currency: z.string().length(3), input: z.number(), cached: z.number(), output: z.number() })
    .optional(),
});

/** `config.json` in the home folder. */
export const configSchema = z.strictObject({
  version: z.literal(1).default(1),
  ...limitsSchema.shape,
  shell: z.enum(["bash", "powershell"]).optional(),
  legacyEncoding: z.string().optional(),
  profile: z.string().optional(),
  profiles: z.record(z.string(), profileSchema).default({}),
  web: webSchema.prefault({}),
  /** Each entry is checked when its server starts, so that one bad entry spoils nothing else. */
  mcpServers: z.record(z.string(), z.unknown()).default({}),
});

export type Limits = z.infer<typeof limitsSchema>;
export type Profile = z.infer<typeof profileSchema>;
export type Config = z.infer<typeof configSchema>;
export type ShellKind = NonNullable<Config["shell"]>;

/** A profile that is ready to be called. */
export type Model = Profile & { name: string; apiKey?: string };
