import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { ExtensionView } from "../protocol/index.ts";
import { Failure, type Text, t, type Worded } from "../protocol/index.ts";
import { targetOf } from "../session/index.ts";
import { readJsonFile, writeJsonFile } from "../system/index.ts";
import { extensionId, manifestSchema } from "./manifest.ts";

/** All of a tool that a model reads. */
export const toolSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  inputSchema: z.record(z.string(), z.unknown()),
});

const revisionSchema = z.object({
  /** The digest of the other three, with the files' contents. */
  id: z.string().regex(/^[0-9a-f]+$/),
  manifest: manifestSchema,
  tools: z.array(toolSchema),
  files: z.array(z.string()),
});

const extensionSchema = z.object({
  enabled: z.boolean(),
  /** Why the current revision last failed the doctor. */
  problem: z.string().optional(),
  i18n: z.custom<Text>().optional(),
  current: revisionSchema,
  /** Newest first. */
  earlier: z.array(revisionSchema),
});

export type ToolSchema = z.infer<typeof toolSchema>;
export type Revision = z.infer<typeof revisionSchema>;
export type Extension = z.infer<typeof extensionSchema>;

export function extensionFolder(home: string, ...parts: string[]): string {
  return join(home, "extensions", ...parts);
}

export function revisionFolder(home: string, { manifest, id }: Revision): string {
  return extensionFolder(home, manifest.id, id);
}

function statePath(home: string, id: string): string {
  return extensionFolder(home, id, "state.json");
}

export function isInstalled(home: string, id: string): boolean {
  return extensionId.safeParse(id).success && existsSync(statePath(home, id));
}

export async function extensionOf(home: string, id: string): Promise<Extension> {
  if (isInstalled(home, id)) return readJsonFile(statePath(home, id), extensionSchema);
  throw new Failure("not_found", t("extension.not_found", { id }));
}

export function listExtensions(home: string): Promise<Extension[]> {
  const names = existsSync(extensionFolder(home)) ? readdirSync(extensionFolder(home)).sort() : [];
  return Promise.all(names.filter((id) => isInstalled(home, id)).map((id) => extensionOf(home, id)));
}

export function saveExtension(home: string, extension: Extension): Extension {
  writeJsonFile(statePath(home, extension.current.manifest.id), extension);
  return extension;
}

/** Without a `failure`, it has none. */
export function withProblem(extension: Extension, failure?: Worded): Extension {
  return { ...extension, problem: failure?.message, i18n: failure?.i18n };
}

export function stateOf({ enabled, problem }: Extension): ExtensionView["state"] {
  if (!enabled) return "disabled";
  return problem ? "failed" : "ready";
}

export function extensionView(extension: Extension): ExtensionView {
  const { id, version, server, capabilities } = extension.current.manifest;
  return {
    id,
    version,
    revision: extension.current.id,
    state: stateOf(extension),
    problem: extension.problem,
    i18n: extension.i18n,
    target: targetOf({ fields: server }),
    capabilities: capabilities.map(({ id, operations }) => ({
      id,
      operations: operations.map(({ id, effect }) => ({ id, effect })),
    })),
    earlier: extension.earlier.map(({ id, manifest }) => ({ revision: id, version: manifest.version })),
  };
}
