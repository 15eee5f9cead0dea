/** How many sessions run at once. */
export const SLOTS = 5;

/** A first-come queue for the slots. */
export type Slots = {
  /** Returns nothing if a slot is free. Otherwise the promise resolves when one is, or on `leave`. */
  join(id: string): Promise<void> | undefined;
  leave(id: string): void;
  isWaiting(id: string): boolean;
  behind(id: string): number | null;
};

/** `onMove` is called with how many sessions a waiting one is behind, and with null when it no longer waits. */
export function createSlots(onMove: (id: string, behind: number | null) => void): Slots {
  const queue: string[] = [];
  const waiting = new Map<string, () => void>();

  return {
    join(id) {
      if (queue.push(id) <= SLOTS) return undefined;
      const turn = new Promise<void>((resolve) => waiting.set(id, resolve));
      onMove(id, queue.length - 1);
      return turn;
    },
    leave(id) {
      if (queue.includes(id)) queue.splice(queue.indexOf(id), 1);
      for (const [other, wake] of waiting) {
        const place = queue.indexOf(other);
        if (place < SLOTS) {
          waiting.delete(other);
          wake();
        }
        onMove(other, place < SLOTS ? null : place);
      }
    },
    isWaiting: (id) => waiting.has(id),
    behind: (id) => (waiting.has(id) ? queue.indexOf(id) : null),
  };
}
