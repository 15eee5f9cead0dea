import { CircleAlert, CircleDashed, type LucideIcon, Radio, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import type { ConnectionState } from "../../protocol/index.ts";
import { states } from "./strings.ts";

const MARKS: Record<ConnectionState, { Icon: LucideIcon; tone: string }> = {
  listening: { Icon: Radio, tone: "" },
  connected: { Icon: CircleDashed, tone: "tone-working" },
  stale: { Icon: CircleAlert, tone: "tone-needs-you" },
  disconnected: { Icon: Unplug, tone: "tone-failed" },
};

export function StateMark({ state }: { state: ConnectionState }): ReactNode {
  const { Icon, tone } = MARKS[state];
  return (
    <span className={`lark-state ${tone}`}>
      <Icon />
      <span className="truncate">{states[state]}</span>
    </span>
  );
}
