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

export const httpServerSchema = z.object({ ...common, url: z.string(), headers: variables });

export type StdioServer = z.infer<typeof stdioServerSchema>;
export type HttpServer = z.infer<typeof httpServerSchema>;
export type McpServer = StdioServer | HttpServer;

export type McpState =
  | { state: "idle" | "disabled" | "untrusted" }
  | { state: "ready"; tools: string[] }
  | { state: "failed"; problem: string; i18n?: Text };

/** `target` is the command line or the address, as it is written. */
export type McpServerStatus = { name: string; source: "user" | "workspace"; target: string } & McpState;

/** The workspace's own list. Trust is given to the `digest` of the `text` that the person saw. */
export type WorkspaceMcpList = { path: string; text: string; digest: string; trusted: boolean };

export type McpStatus = { servers: McpServerStatus[]; list?: WorkspaceMcpList; problems: string[]; i18n?: Text[] };
