import type { ModelFacts, Profile } from "../protocol/index.ts";

/** What is known of a profile's model. */
export function factsOf({ window, maxOutput, images, price }: Profile): ModelFacts {
  return { window, maxOutput, images, price };
}
