import { useEffect, useState } from "react";

/** The last value that has stayed the same for `ms`. Undefined until one has. */
export function useDebounced<T>(value: T, ms: number): T | undefined {
  const [settled, setSettled] = useState<T>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
