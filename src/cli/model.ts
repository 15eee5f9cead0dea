import { loadConfig } from "../system/config.ts";
import { homeFolder } from "../system/home.ts";
import { environmentModel, loadSettings, saveProfile } from "../system/settings.ts";
import { EXIT } from "./exit.ts";
import { readKey } from "./key.ts";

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
  await saveProfile(home, name, { ...(before?.model === model && before), baseUrl, model }, await readKey());
  console.log(`Saved as "${name}". Check it with: longhaul doctor`);
  return EXIT.done;
}
