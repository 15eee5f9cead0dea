let isSmall = false;

/**
 * A run mostly waits, so V8's growing young generation and its optimising compilers gain it little, and cost 45 MB.
 * Call this after start-up: a changed flag makes V8 reject the code caches that start-up relies on.
 */
export function keepHeapSmall(): void {
  if (isSmall) return;
  isSmall = true;
  process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=1 --no-maglev --no-turbofan");
}
