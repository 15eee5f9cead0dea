import { useEffect, useState } from "react";
import { subscribe } from "../api.ts";

/** A number that grows whenever an extension changes, or the goal if one is named. */
export function useRevision(goal?: string): number {
  const [revision, setRevision] = useState(0);
  useEffect(
    () =>
      subscribe((event) => {
        const isOurs = event.type === "goal" && event.goal.id === goal;
        if (isOurs || event.type === "extensions" || event.type === "connection") setRevision((last) => last + 1);
      }),
    [goal],
  );
  return revision;
}

/** Enough of a digest to tell revisions apart by eye. */
export function short(revision: string): string {
  return revision.slice(0, 8);
}
