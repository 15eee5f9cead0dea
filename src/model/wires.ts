import { DEFAULT_WIRE, Failure, t } from "../protocol/index.ts";
import { anthropic } from "./anthropic/wire.ts";
import { chat } from "./chat/wire.ts";
import { responses } from "./responses/wire.ts";
import type { Wire } from "./wire.ts";

/** Frames record these names, so a name never changes. */
const WIRES: Record<string, Wire> = { chat, anthropic, responses };

/** The wire that a model's `api` or a recorded frame names. */
export function wireOf(name: string = DEFAULT_WIRE): Wire {
  const wire = WIRES[name];
  if (!wire) throw new Failure("bad_ledger", t("model.unknown_api", { name }));
  return wire;
}
