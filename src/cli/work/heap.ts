/** A run mostly waits, so it can trade a little speed for memory. */
const FLAGS = [
  // A growing young generation and the optimising compilers would cost 45 MB.
  "--semi-space-growth-factor=1 --no-maglev --no-turbofan",
  // A long run would gather 30 MB of garbage before its first full collection.
  "--incremental-marking-soft-trigger=20",
];

let isSmall = false;

/** Call this after start-up: a changed flag makes V8 reject the code caches that start-up relies on. */
export function keepHeapSmall(): void {
  if (isSmall) return;
  isSmall = true;
  process.getBuiltinModule("node:v8").setFlagsFromString(FLAGS.join(" "));
}
