import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";
import { loadConfig } from "../system/config.ts";
import { homeFolder } from "../system/home.ts";
import { environmentModel, loadSettings, saveProfile } from "../system/settings.ts";
import { EXIT } from "./exit.ts";

export async function list(): Promise<number> {
  const { config, model: chosen } = await loadSettings(homeFolder());
  const fromEnvironment = environmentModel();
  const profiles = { ...(fromEnvironment && { [fromEnvironment.name]: fromEnvironment }), ...config.profiles };
  for (const [name, { model, baseUrl }] of Object.entries(profiles)) {
    console.log(`${name === chosen.name ? "*" : " "} ${name}: ${model} at ${baseUrl}`);
  }
  return EXIT.done;
}

export async function set({ name, baseUrl, model }: { name: string; baseUrl: string; model: string }): Promise<number> {
  const home = homeFolder();
  const before = (await loadConfig(home)).profiles[name];
  const key = process.stdin.isTTY ? await askForKey() : await text(process.stdin);
  await saveProfile(home, name, { ...(before?.model === model && before), baseUrl, model }, key.trim());
  console.log(`Saved as "${name}". Check it with: longhaul doctor`);
  return EXIT.done;
}

async function askForKey(): Promise<string> {
  process.stderr.write("API key (hidden; Enter for none, or to keep the saved one): ");
  // With no output, what is typed is not shown.
  const lines = createInterface({ input: process.stdin, terminal: true }).on("SIGINT", () =>
    process.exit(EXIT.interrupted),
  );
  const key = await lines.question("");
  lines.close();
  process.stderr.write("\n");
  return key;
}
