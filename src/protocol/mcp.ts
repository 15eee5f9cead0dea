import * as z from "zod";
import type { Text } from "./text.ts";

const variables = z.record(z.string(), z.coerce.string()).default({});

const common = {
  disabled: z.boolean().optional(),
  /** The tools that the person vouches for, by the server's names for them. They run without asking. */
  readOnlyTools: z.array(z.string()).default([]),
  /** For starting, and for each call. */
  timeoutMs: z.int().min(1).max(86_400_000).optional(),
};

// Fields that other clients add are passed over, so that one list can serve them all.

export const stdioServerSchema = z.object({
  ...common,
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: variables,
  cwd: z.string().optional(),
});

/** For an authorization server that does not let clients register themselves, or to ask for other scopes. */
const oauthSchema = z.object({
  clientId: z.string().optional(),
  clientSecret: z.string().optional(),
  callbackPort: z.int().min(1).max(65_535).optional(),
  scope: z.string().optional(),
});

export const httpServerSchema = z.object({
  ...common,
  url: z.string(),
  headers: variables,
  oauth: z.preprocess((value) => (value === true ? {} : value), z.union([z.literal(false), oauthSchema]).nullish()),
});

export type StdioServer = z.infer<typeof stdioServerSchema>;
export type HttpServer = z.infer<typeof httpServerSchema>;
export type McpServer = StdioServer | HttpServer;

export type McpState =
  | { state: "idle" | "disabled" | "untrusted" }
  | { state: "ready"; tools: string[] }
  | { state: "failed"; problem: string; i18n?: Text };

/** `target` is the command line or the address, as it is written. Only a server that can be signed in to has `signed_in`. */
export type McpServerStatus = {
  name: string;
  source: "user" | "workspace";
  target: string;
  signed_in?: boolean;
} & McpState;

/** The workspace's own list. Trust is given to the `digest` of the `text` that the person saw. */
export type WorkspaceMcpList = { path: string; text: string; digest: string; trusted: boolean };

export type McpStatus = { servers: McpServerStatus[]; list?: WorkspaceMcpList; problems: string[]; i18n?: Text[] };
