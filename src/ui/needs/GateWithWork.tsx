import type { ReactNode } from "react";
import type { GateView } from "../../protocol/index.ts";
import { WorkUnderReview } from "../goals/evidence/GateWork.tsx";
import { GateCard } from "./GateCard.tsx";

/** A gate's card, for screens that have not loaded its goal. */
export function GateWithWork({ gate }: { gate: GateView }): ReactNode {
  return <GateCard gate={gate} links={gate.kind === "review" && <WorkUnderReview gate={gate} />} />;
}
