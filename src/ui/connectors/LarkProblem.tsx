import type { ReactNode } from "react";
import type { FailureCode, FailureReport } from "../../protocol/failure.ts";
import { Problem } from "../kit/Problem.tsx";

/** The usual headings of these speak of the model and its API key. */
const INSTEAD: Partial<Record<FailureCode, FailureCode>> = { network: "unavailable", bad_key: "refused" };

export function LarkProblem({ failure }: { failure?: FailureReport }): ReactNode {
  return failure && <Problem failure={{ ...failure, code: INSTEAD[failure.code] ?? failure.code }} />;
}
