import { once } from "node:events";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { Failure, reportOf } from "../../protocol/failure.ts";
import { routeOf } from "../../protocol/profiles.ts";
import { openRequest } from "../../system/http.ts";

const LISTING_MS = 10_000;

const listingSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

export async function discoverModels(baseUrl: string, apiKey?: string): Promise<string[]> {
  const route = routeOf(baseUrl);
  const url = new URL(baseUrl);
  url.pathname = new URL(`${route}/models`).pathname;
  const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  const request = await openRequest(url, { headers, signal: AbortSignal.timeout(LISTING_MS) });
  // An error in the middle of the body shows as a listing that cannot be read.
  request.on("error", () => {});
  const [response] = await once(request.end(), "response").catch((cause: unknown) => {
    const why = reportOf(cause).message;
    throw new Failure("network", `Nothing answers at ${route} (${why}). Start the server, or check the address.`);
  });
  const { data: listing } = listingSchema.safeParse(await json(response).catch(() => undefined));
  if (!listing) throw whyUnlisted(route, response.statusCode);
  return (listing.data ?? []).map(({ id }) => id);
}

function whyUnlisted(route: string, status: number): Failure {
  if (status === 401 || status === 403)
    return new Failure("bad_key", `${route} lists its models only for a valid key.`);
  if (status === 503) return new Failure("unavailable", `${route} is not ready. It may still be loading its model.`);
  return new Failure("provider", `${route} does not list its models. Check the address, or type the model's name.`);
}
