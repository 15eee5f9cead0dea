import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import { text } from "./strings.ts";

/** Marks an idle session in which a subagent or a background command still runs. */
export function BackgroundMark({ count }: { count: number }): ReactNode {
  return (
    <span className="status-mark tone-working" role="img" aria-label={text.running(count)} title={text.running(count)}>
      <Activity />
    </span>
  );
}
