export type OnDemand<T> = {
  /** Opens it once. After a failure, such as a full disk, the next call tries again. */
  open(): Promise<T>;
  /** Undefined unless it is open or opening. */
  current(): Promise<T> | undefined;
};

export function onDemand<T>(make: () => Promise<T>): OnDemand<T> {
  let opening: Promise<T> | undefined;
  return {
    open() {
      opening ??= make().catch((error: unknown) => {
        opening = undefined;
        throw error;
      });
      return opening;
    },
    current: () => opening,
  };
}
