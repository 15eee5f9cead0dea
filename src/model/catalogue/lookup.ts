import type { ModelFacts, Price } from "../../protocol/index.ts";
import data from "./models.json" with { type: "json" };

type Entry = Omit<ModelFacts, "price"> & { price?: Omit<Price, "currency"> };

/** Each service's models, by `nameOf`. `scripts/catalogue.js` writes them. */
const SERVICES = data.services as Record<string, Record<string, Entry>>;

/** The day on which the catalogue's source was read. */
export const CATALOGUE_DATE: string = data.date;

/** What a release of a model adds to its name: `-20251001`, `-2025-10-01`, `-260215`, `@20251001`, `-v1:0`. */
const RELEASE = /([-@](\d{8}|\d{6}|\d{4}-\d\d-\d\d|latest))?(-v\d:\d)?$/;

/** Without what gateways put before it, as in `anthropic/` or `us.anthropic.`, and however its version is spelled. */
function nameOf(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*\//, "")
    .replace(/^([a-z]+\.)+/, "")
    .replaceAll(".", "-");
}

/** What the catalogue says of a model at a service. Where it has no price of that service's, the maker's is an estimate. */
export function lookUp(model: string, service = ""): ModelFacts {
  const name = nameOf(model);
  const names = [name, name.replace(RELEASE, "")];
  const own = entryAmong(SERVICES[service], names);
  const entry = own ?? Object.values(SERVICES).flatMap((models) => entryAmong(models, names) ?? [])[0];
  const price = entry?.price && { currency: "USD", ...entry.price, ...(!own && { estimated: true as const }) };
  return { ...entry, price };
}

function entryAmong(models: Record<string, Entry> = {}, names: string[]): Entry | undefined {
  const name = names.find((each) => Object.hasOwn(models, each));
  return name === undefined ? undefined : models[name];
}
