import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Config, configSchema, Failure, t, wordingOf } from "../protocol/index.ts";
import { readJsonFile, writeJsonFile } from "./json-file.ts";

export function configPath(home: string): string {
  return join(home, "config.json");
}

export function loadConfig(home: string): Promise<Config> {
  return readJsonFile(configPath(home), configSchema).catch((error: unknown) => {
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

export function saveConfig(home: string, config: Config): void {
  const path = configPath(home);
  // The file may be a link into the person's dotfiles, which must stay one.
  writeJsonFile(existsSync(path) ? realpathSync(path) : path, config);
}
