import { once } from "node:events";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { Failure } from "../../protocol/failure.ts";
import { routeOf } from "../../protocol/profiles.ts";
import { openRequest } from "../../system/http.ts";

const LISTING_MS = 5000;

const listingSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

export async function discoverModels(baseUrl: string, apiKey?: string): Promise<string[]> {
  const route = routeOf(baseUrl);
  const url = new URL(baseUrl);
  url.pathname = new URL(`${route}/models`).pathname;
  const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  const request = await openRequest(url, { headers, signal: AbortSignal.timeout(LISTING_MS) });
  request.on("error", () => {});
  const [response] = await once(request.end(), "response").catch((cause: unknown) => {
    throw new Failure("network", `Nothing answers at ${route}. Start the server, or check the address.`, { cause });
  });
  const { data: listing } = listingSchema.safeParse(await json(response).catch(() => undefined));
  if (!listing) throw new Failure("provider", `${route} does not list its models. Type the model's name.`);
  return (listing.data ?? []).map(({ id }) => id);
}
