import pLimit, { type LimitFunction } from "p-limit";

/** The function that this returns runs the calls that share an id one at a time, in the order that they were made. */
export function createOrder(): <T>(id: string, call: () => Promise<T>) => Promise<T> {
  const queues = new Map<string, LimitFunction>();
  return (id, call) => {
    const queue = queues.get(id) ?? pLimit(1);
    queues.set(id, queue);
    return queue(async () => {
      try {
        return await call();
      } finally {
        if (queue.pendingCount === 0) queues.delete(id);
      }
    });
  };
}
