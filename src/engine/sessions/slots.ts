/** How many sessions run at once. */
export const SLOTS = 5;

/** A first-come line for the slots. */
export type Slots = {
  /** Joins the line. Gives nothing if there is a slot at once; else it resolves at its turn, or on `leave`. */
  join(id: string): Promise<void> | undefined;
  leave(id: string): void;
  isWaiting(id: string): boolean;
  behind(id: string): number | null;
};

/** `onMove` hears how many sessions a waiting one is behind, and null when it no longer waits. */
export function createSlots(onMove: (id: string, behind: number | null) => void): Slots {
  const line: string[] = [];
  const waiting = new Map<string, () => void>();

  return {
    join(id) {
      if (line.push(id) <= SLOTS) return undefined;
      const turn = new Promise<void>((resolve) => waiting.set(id, resolve));
      onMove(id, line.length - 1);
      return turn;
    },
    leave(id) {
      if (line.includes(id)) line.splice(line.indexOf(id), 1);
      for (const [other, wake] of waiting) {
        const place = line.indexOf(other);
        if (place < SLOTS) {
          waiting.delete(other);
          wake();
        }
        onMove(other, place < SLOTS ? null : place);
      }
    },
    isWaiting: (id) => waiting.has(id),
    behind: (id) => (waiting.has(id) ? line.indexOf(id) : null),
  };
}
