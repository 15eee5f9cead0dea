import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type Config, configSchema } from "../protocol/config.ts";
import { Failure } from "../protocol/failure.ts";
import { readJsonFile, writeJsonFile } from "./json-file.ts";

export function configPath(home: string): string {
  return join(home, "config.json");
}

export function loadConfig(home: string): Promise<Config> {
  return readJsonFile(configPath(home), configSchema).catch((error: unknown) => {
    if (!(error instanceof Failure) || !/"api_?key"/i.test(error.message)) throw error;
    throw new Failure(
      error.code,
      `${error.message} Keys are kept apart: take it out, and give it to \`longhaul model set\`.`,
    );
  });
}

export function saveConfig(home: string, config: Config): void {
  const path = configPath(home);
  // The file may be a link into the person's dotfiles, which must stay one.
  writeJsonFile(existsSync(path) ? realpathSync(path) : path, config);
}
