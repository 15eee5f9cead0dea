import { once } from "node:events";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { causeOf, Failure, routeOf, t } from "../../protocol/index.ts";
import { openRequest } from "../../system/index.ts";
import { wireOf } from "../wires.ts";

const LISTING_MS = 10_000;

const listingSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

export async function discoverModels(baseUrl: string, apiKey?: string, wire?: string): Promise<string[]> {
  const route = routeOf(baseUrl);
  const url = new URL(baseUrl);
  url.pathname = new URL(`${route}/models`).pathname;
  const headers = wireOf(wire).headers(apiKey ?? "");
  const request = await openRequest(url, { headers, signal: AbortSignal.timeout(LISTING_MS) });
  // An error in the middle of the body shows as a listing that cannot be read.
  request.on("error", () => {});
  const [response] = await once(request.end(), "response").catch((cause: unknown) => {
    const why = causeOf(cause);
    throw new Failure("network", t("model.no_listener", { address: route, words: why }));
  });
  const { data: listing } = listingSchema.safeParse(await json(response).catch(() => undefined));
  if (!listing) throw whyUnlisted(route, response.statusCode);
  return (listing.data ?? []).map(({ id }) => id);
}

function whyUnlisted(route: string, status: number): Failure {
  if (status === 401 || status === 403) return new Failure("bad_key", t("model.list_needs_key", { address: route }));
  if (status === 503) return new Failure("unavailable", t("model.loading", { address: route }));
  return new Failure("provider", t("model.no_list", { address: route }));
}
