/** Its result runs the calls that share an id one at a time, so that none overtakes another. */
export function createOrder(): <T>(id: string, call: () => Promise<T>) => Promise<T> {
  const latest = new Map<string, Promise<unknown>>();
  return async (id, call) => {
    const result = (latest.get(id) ?? Promise.resolve()).then(call, call);
    latest.set(id, result);
    try {
      return await result;
    } finally {
      if (latest.get(id) === result) latest.delete(id);
    }
  };
}
