import { join } from "node:path";
import { runCommand } from "../support/longhaul.ts";
import { type Place, writeText } from "../support/place.ts";

/** Gives the new goal's id. */
export async function createGoal(place: Place, goal: object): Promise<string> {
  writeText(place.home, "goal.json", JSON.stringify({ ...goal, workspace: place.workspace }));
  const create = ["goal", "create", "--json", "--file", join(place.home, "goal.json")];
  return JSON.parse(await runCommand(place, create)).id;
}
