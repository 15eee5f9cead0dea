import { join } from "node:path";
import { type Config, configSchema } from "../protocol/config.ts";
import { readJsonFile, writeJsonFile } from "./json-file.ts";

export function configPath(home: string): string {
  return join(home, "config.json");
}

export function loadConfig(home: string): Promise<Config> {
  return readJsonFile(configPath(home), configSchema);
}

export function saveConfig(home: string, config: Config): void {
  writeJsonFile(configPath(home), config);
}
