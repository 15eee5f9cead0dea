import type { Done } from "../protocol/index.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, needsPerson: 3, interrupted: 130 } as const;

export function exitStatusOf(done: Done): number {
  switch (done.reason) {
    case "completed":
      return done.refused > 0 ? EXIT.needsPerson : EXIT.done;
    case "max_steps":
    case "loop":
      return EXIT.needsPerson;
    case "stopped":
      return EXIT.interrupted;
    case "paused":
      return done.failure.code === "max_cost" ? EXIT.needsPerson : EXIT.failed;
    default:
      return EXIT.failed;
  }
}
