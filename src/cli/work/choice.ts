import { asLastStated, checkEffort, factsOf, readyModel } from "../../model/index.ts";
import { type Choice, type ChoiceChange, changedChoice, type Effort, Failure, isAcp, t } from "../../protocol/index.ts";
import {
  acpSettings,
  environmentModel,
  loadConfig,
  loadSettings,
  requireProfile,
  type Settings,
} from "../../system/index.ts";

export type ChoiceOptions = { profile?: string; effort?: Effort | "default"; maxCost?: number | "none" };

export function changeIn({ profile, effort, maxCost }: ChoiceOptions): ChoiceChange {
  return { profile, effort: effort === "default" ? null : effort, max_cost: maxCost === "none" ? null : maxCost };
}

/** The settings that a session would have after the change. One that cannot work is refused before anything is kept. */
export async function settingsAfter(
  home: string,
  { choice: before, runtime }: { choice?: Choice; runtime?: string },
  change: ChoiceChange,
): Promise<Settings> {
  if (isAcp(runtime)) {
    if (Object.values(change).every((value) => value == null)) return acpSettings(home, runtime);
    throw new Failure("bad_input", t("acp.own_model", { name: runtime }));
  }
  const { profile } = change;
  if (profile != null && (profile !== "environment" || !environmentModel())) {
    requireProfile(await loadConfig(home), profile, "bad_input");
  }
  const choice = changedChoice(before, change);
  const settings = await loadSettings(home, choice);
  const isLimited = choice.max_cost !== undefined;
  const model =
    isLimited || choice.effort ? await readyModel(home, settings.model) : asLastStated(home, settings.model);
  checkEffort(model);
  if (isLimited && !factsOf(model).price) throw new Failure("bad_input", t("model.no_price", { model: model.model }));
  return settings;
}
