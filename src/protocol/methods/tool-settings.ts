import * as z from "zod";
import type { McpServerStatus, McpStatus } from "../mcp.ts";
import { type SearchService, webSchema } from "../web.ts";
import { takes } from "./method.ts";

/** Stands for a value of `env` or `headers`, which may be a key. Saved back, it keeps that value. */
export const HIDDEN_VALUE = "••••••••";

/** A server as it is written in `config.json`. */
export type McpEntry = Record<string, unknown>;

/** `entries` are the person's own servers, by name. */
export type McpView = McpStatus & { entries: Record<string, McpEntry> };

/** `url` is its usual address, and `has_key` is for that one. */
export type SearchOption = { service: SearchService; url?: string; needs_key: boolean; has_key: boolean };

/** The service in use. `url` is set only where it replaces the usual address. */
export type SearchView = { service: SearchService; url?: string; has_key: boolean; options: SearchOption[] };

const name = z.string().trim().min(1).max(100);
const workspace = z.string().min(1);

export const toolSettingsMethods = {
  /** The person's servers, and those of the workspace's own list. It starts none. */
  "mcp/status": takes({ workspace: workspace.optional() }).gives<McpView>(),
  /** Adds a server, or with `replace` changes one. */
  "mcp/save": takes({ name, entry: z.record(z.string(), z.unknown()), replace: z.boolean().default(false) }).gives(),
  "mcp/remove": takes({ name }).gives(),
  /** Starts a trusted server, lists its tools and ends it. */
  "mcp/test": takes({ workspace: workspace.optional(), name }).gives<McpServerStatus>(),
  /** Begins a sign-in, and gives the page to open in a browser. It ends if this client leaves. */
  "mcp/login": takes({ workspace: workspace.optional(), name }).gives<{ url: string }>(),
  /** Answers once that sign-in has succeeded, or fails with why it has not. */
  "mcp/await_login": takes({ name }).gives(),
  /** Forgets the server's tokens, and ends a sign-in that is under way. */
  "mcp/logout": takes({ workspace: workspace.optional(), name }).gives(),
  /** Trusts the list whose `digest` the person was shown, or with null takes the trust back. */
  "mcp/trust": takes({ workspace, digest: z.string().min(1).nullable() }).gives(),
  "search/get": takes({}).gives<SearchView>(),
  /** Without `key`, the one that is saved for this service and address. No method gives it back. */
  "search/save": takes({
    service: webSchema.shape.search,
    url: webSchema.shape.searchUrl,
    key: z.string().optional(),
  }).gives<SearchView>(),
};
