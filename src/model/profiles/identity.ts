import type { Model } from "../../protocol/index.ts";
import { Failure, t } from "../../protocol/index.ts";
import { loadConfig, loadSettings, modelNamed, type Settings, sha256 } from "../../system/index.ts";

/** What an agent is bound to. `route` is a digest of the address. */
export type ProfileIdentity = { name: string; model: string; route?: string };

/** The scripted model, which is served on a new port each time. */
const DEMO = "demo";

export function identityOf({ name, model, baseUrl }: Model): ProfileIdentity {
  return { name, model, route: name === DEMO ? undefined : sha256(baseUrl) };
}

/** The named profile, whichever one the person has chosen since. Without a name, the chosen one. */
export async function loadProfile(home: string, name?: string): Promise<Settings> {
  if (name === undefined) return loadSettings(home);
  const config = await loadConfig(home);
  const model = await modelNamed(home, config, name);
  if (!model) throw new Failure("no_model", t("goal.profile_gone", { name }));
  return { config, model };
}

/** 0.1.0 stored no route for a model from the environment, so such a binding fits any address until it is given one. */
export function refuseOtherModel(bound: ProfileIdentity, model: Model): void {
  const now = identityOf(model);
  if (now.model === bound.model && now.route === (bound.route ?? now.route)) return;
  const change = now.model === bound.model ? t("goal.another_address") : t("goal.another_model", { model: now.model });
  throw new Failure("bad_config", t("goal.profile_changed", { model: bound.model, name: bound.name, cause: change }));
}
