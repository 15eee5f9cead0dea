import { Failure } from "../../protocol/index.ts";
import type { Handlers } from "../handlers.ts";

export function deliveryHandlers(): Handlers<`goal/${"changes" | "file" | "diff" | "apply" | "undo"}`> {
  const refuse = (): never => {
    throw new Failure("unavailable", "This goal works in place.");
  };
  return {
    "goal/changes": refuse,
    "goal/file": refuse,
    "goal/diff": refuse,
    "goal/apply": refuse,
    "goal/undo": refuse,
  };
}
