const IDLE_MS = 5 * 60_000;

type Entry<Value> = { value: Promise<Value>; users: number; timer?: NodeJS.Timeout };

type Cache<Value> = {
  use<Result>(key: string, open: () => Promise<Value>, work: (value: Value) => Promise<Result>): Promise<Result>;
  drop(key: string): Promise<void>;
};

/** Keeps what is costly to open, such as a watched folder, until it has gone unused for a while. */
export function keptWarm<Value extends { close(): void }>(): Cache<Value> {
  const entries = new Map<string, Entry<Value>>();

  async function drop(key: string): Promise<void> {
    const entry = entries.get(key);
    entries.delete(key);
    clearTimeout(entry?.timer);
    await entry?.value.then((value) => value.close()).catch(() => {});
  }

  return {
    async use(key, open, work) {
      const entry = entries.get(key) ?? { value: open(), users: 0 };
      entries.set(key, entry);
      clearTimeout(entry.timer);
      entry.users++;
      try {
        return await work(
          await entry.value.catch((error: unknown) => {
            entries.delete(key);
            throw error;
          }),
        );
      } finally {
        if (--entry.users === 0 && entries.get(key) === entry) entry.timer = setTimeout(drop, IDLE_MS, key).unref();
      }
    },
    drop,
  };
}
