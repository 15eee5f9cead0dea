import { useEffect, useState } from "react";
import { subscribe } from "../api.ts";

const NEWS = ["connector", "connector_removed", "lark_app", "lark_paired", "connection"];

/** A number that grows whenever an app or a connection changes. */
export function useNews(): number {
  const [count, setCount] = useState(0);
  useEffect(() => subscribe(({ type }) => NEWS.includes(type) && setCount((last) => last + 1)), []);
  return count;
}
