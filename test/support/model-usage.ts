/** The size of a request's prompt, and how much of it repeats the start of the previous one. */
export type PromptBytes = { total: number; cached: number };

/** Measures prompts as a provider's cache sees them: tools first, whatever the order of the body's fields. */
export function promptMeter() {
  let previous: Buffer = Buffer.alloc(0);
  return (request: Record<string, unknown>): PromptBytes => {
    const prompt = Buffer.from(
      JSON.stringify([request.tools, request.system ?? request.instructions, request.messages ?? request.input]),
    );
    const cached = sharedPrefix(previous, prompt);
    previous = prompt;
    return { total: prompt.length, cached };
  };
}

export function tokensIn(bytes: number) {
  return Math.ceil(bytes / 4);
}

function sharedPrefix(a: Buffer, b: Buffer) {
  let low = 0;
  let high = Math.min(a.length, b.length);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (a.compare(b, low, middle, low, middle) === 0) low = middle;
    else high = middle - 1;
  }
  return low;
}
