import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import {
  type Config,
  configSchema,
  DEFAULT_CONTEXT_CHARS,
  Failure,
  limitsSchema,
  t,
  wordingOf,
} from "../protocol/index.ts";
import { readJsonFile, writeJsonFile } from "./json-file.ts";
import { whileEditing } from "./lock.ts";

const LIMITS = Object.keys(limitsSchema.shape);

/** 0.1.0 saved every limit, chosen or not. In such a file its default `contextCharLimit` is not the person's choice. */
const savedSchema = z.preprocess((saved) => {
  if (typeof saved !== "object" || saved === null || !LIMITS.every((name) => name in saved)) return saved;
  const { contextCharLimit, ...others } = saved as Config;
  return contextCharLimit === DEFAULT_CONTEXT_CHARS ? others : saved;
}, configSchema);

export function configPath(home: string): string {
  return join(home, "config.json");
}

export function loadConfig(home: string): Promise<Config> {
  return readJsonFile(configPath(home), savedSchema).catch((error: unknown) => {
    if (!(error instanceof Failure) || !holdsKey(error.cause)) throw error;
    throw new Failure(error.code, [wordingOf(error), t("config.holds_key")]);
  });
}

function holdsKey(cause: unknown): boolean {
  const issues = cause instanceof z.ZodError ? cause.issues : [];
  return issues.some(
    (issue) => issue.code === "unrecognized_keys" && issue.keys.some((key) => /^api_?key$/i.test(key)),
  );
}

/** `change` is given the configuration as it is now, whatever other processes have saved. */
export function changeConfig(home: string, change: (config: Config) => Config): Promise<void> {
  return whileEditing(home, async () => saveConfig(home, change(await loadConfig(home))));
}

export function saveConfig(home: string, config: Config): void {
  const path = configPath(home);
  // A limit that is left at its default is not saved, so that it follows later defaults.
  const defaults: Record<string, unknown> = limitsSchema.parse({});
  const chosen = Object.entries(config).filter(([name, value]) => value !== defaults[name]);
  // The file may be a link into the person's dotfiles, which must stay one.
  writeJsonFile(existsSync(path) ? realpathSync(path) : path, Object.fromEntries(chosen));
}
