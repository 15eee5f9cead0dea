import { once } from "node:events";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { probeModel } from "../agent/providers/probe.ts";
import type { Model } from "../protocol/config.ts";
import { Failure, reportOf } from "../protocol/failure.ts";
import type { ModelTest } from "../protocol/methods/settings.ts";
import { openRequest } from "../system/http.ts";

/** A local server may have to load the model first. */
const TEST_SECONDS = 90;
const DISCOVER_MS = 3000;

const listingSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

export async function testModel(model: Model): Promise<ModelTest> {
  const start = Date.now();
  const signal = AbortSignal.timeout(TEST_SECONDS * 1000);
  try {
    await probeModel(model, signal);
    return { ok: true, ms: Date.now() - start };
  } catch (error) {
    const late = { code: "timeout", message: `${model.baseUrl} gave no answer in ${TEST_SECONDS} seconds.` } as const;
    const { code, message } = signal.aborted ? late : reportOf(error);
    // A service may quote the key that it refuses, and this one has not been saved, so nothing else knows it.
    return {
      ok: false,
      failure: { code, message: model.apiKey ? message.replaceAll(model.apiKey, "[key]") : message },
    };
  }
}

export async function discoverModels(baseUrl: string): Promise<string[]> {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/*$/, "/models");
  const request = await openRequest(url, { signal: AbortSignal.timeout(DISCOVER_MS) });
  request.on("error", () => {});
  const [response] = await once(request.end(), "response").catch((cause: unknown) => {
    throw new Failure("network", `Nothing answers at ${baseUrl}. Start the server, or check the address.`, { cause });
  });
  const { data: listing } = listingSchema.safeParse(await json(response).catch(() => undefined));
  if (!listing) throw new Failure("provider", `${baseUrl} does not list its models. Type the model's name.`);
  return (listing.data ?? []).map(({ id }) => id);
}
