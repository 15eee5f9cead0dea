/** Resolves when the event settles, or as soon as the signal aborts. */
export function unlessAborted(event: Promise<unknown>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const settle = (): void => {
      signal.removeEventListener("abort", settle);
      resolve();
    };
    signal.addEventListener("abort", settle);
    if (signal.aborted) settle();
    event.then(settle, settle);
  });
}
