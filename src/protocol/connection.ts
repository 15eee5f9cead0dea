import type { ClientEvent } from "./engine-events.ts";
import { Failure, type FailureReport } from "./failure.ts";
import type { Api } from "./methods.ts";
import { wordingOf } from "./text.ts";

/** A front end's connection to the engine. `subscribe` returns the function that ends the subscription. */
export type Connection = { api: Api; subscribe(listener: (event: ClientEvent) => void): () => void };

/** How a call ended, in a form that any transport can carry. */
export type Outcome = { result?: unknown } | { failure: FailureReport };

export function resultOf(outcome: Outcome): unknown {
  if ("failure" in outcome) throw new Failure(outcome.failure.code, wordingOf(outcome.failure));
  return outcome.result;
}
