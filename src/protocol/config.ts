import * as z from "zod";
import { webSchema } from "./web.ts";

const count = z.int().positive();
const amount = z.number().nonnegative();

export const APIS = ["chat", "anthropic", "responses"] as const;
export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/** The ledger says which model was sent what, so no option may overrule these. */
const OWN_FIELDS = ["model", "messages", "tools"];

/** The context budget of a model whose window is not known. */
export const DEFAULT_CONTEXT_CHARS = 100_000;

export const limitsSchema = z.object({
  maxSteps: count.default(50),
  /** Unset, it follows the model's window. */
  contextCharLimit: count.optional(),
  maxToolOutputChars: count.default(20_000),
  maxReadChars: count.default(50_000),
  maxSearchResults: count.default(50),
  bashTimeoutMs: count.default(60_000),
});

/** One model at one address. Its key is kept apart, under the profile's name. */
export const profileSchema = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/, error: "expected an address that starts with http:// or https://" }),
  model: z.string().trim().min(1),
  /** The API that it is asked by. */
  api: z.string().trim().toLowerCase().pipe(z.enum(APIS)).optional(),
  /** How hard it reasons. Unset, the service decides. */
  effort: z.string().trim().toLowerCase().pipe(z.enum(EFFORTS)).optional(),
  /** The context window, in tokens. */
  window: count.optional(),
  /** The longest reply, in tokens. */
  maxOutput: count.optional(),
  /** Whether it can see images. */
  images: z.boolean().optional(),
  contextCharLimit: count.optional(),
  /** Added to every request body, for what only this service takes: `max_tokens`, `thinking`, `reasoning_effort`. */
  options: z
    .record(z.string(), z.unknown())
    .refine((options) => !OWN_FIELDS.some((field) => field in options), "model, messages and tools are set by Longhaul")
    .optional(),
  /** For a million tokens. */
  price: z
    .strictObject({
      currency: z
        .string()
        .toUpperCase()
        .regex(/^[A-Z]{3}$/, "expected three letters, such as USD"),
      input: amount,
      cached: amount,
      /** Input that is written to the cache. Unset, it costs as other input. */
      written: amount.optional(),
      output: amount,
    })
    .optional(),
});

/** Under a preset's name, any field may be left out. */
const acpAgentSchema = z.strictObject({
  command: z.string().trim().min(1).optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  /** How long it may say nothing before it is ended. */
  silenceMs: count.max(24 * 60 * 60_000).optional(),
});

/** `config.json` in the home folder. */
export const configSchema = z.strictObject({
  version: z.literal(1).default(1),
  ...limitsSchema.shape,
  shell: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["bash", "powershell"]))
    .optional(),
  legacyEncoding: z.string().optional(),
  /** Where sessions are kept. Unset, it is the home folder. */
  ledgers: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["home", "workspace"]))
    .optional(),
  profile: z.string().optional(),
  profiles: z.record(z.string(), profileSchema).default({}),
  web: webSchema.prefault({}),
  /** Each entry is checked when its server starts, so that one bad entry spoils nothing else. */
  mcpServers: z.record(z.string(), z.unknown()).default({}),
  acpAgents: z.record(z.string().regex(/^\S+$/, "expected a name without spaces"), acpAgentSchema).optional(),
});

export type Limits = z.infer<typeof limitsSchema>;
export type Profile = z.infer<typeof profileSchema>;
export type Config = z.infer<typeof configSchema>;
export type LedgerPlace = NonNullable<Config["ledgers"]>;
export type ShellKind = NonNullable<Config["shell"]>;

/** A profile that is ready to be called. `stated` is what its service said of it, once that has been asked. */
export type Model = Profile & { name: string; apiKey?: string; stated?: StatedFacts };

export type Api = (typeof APIS)[number];
export type Effort = (typeof EFFORTS)[number];

type Rates = Omit<NonNullable<Profile["price"]>, "currency">;

/** For a million tokens. */
export type Price = Rates & {
  currency: string;
  /** The rates of a whole request whose input is `above` that many tokens, lowest first. */
  tiers?: (Rates & { above: number })[];
  /** It is the maker's list price, and this service may ask another. */
  estimated?: true;
};

/** What is known of a model. What is left out is unknown. */
export type ModelFacts = Pick<Profile, "window" | "maxOutput" | "images"> & {
  price?: Price;
  /** The reasoning levels that it takes. */
  efforts?: Effort[];
  /** On Anthropic's API: whether it takes a level. If not, it takes a budget of tokens. */
  adaptive?: boolean;
};

/** `local` marks a server that runs the model itself, such as Ollama. */
export type StatedFacts = ModelFacts & { local?: true };

/** What a session has chosen for itself, in place of the configuration. `max_cost` is in its model's currency. */
export type Choice = { profile?: string; effort?: Effort; max_cost?: number };
