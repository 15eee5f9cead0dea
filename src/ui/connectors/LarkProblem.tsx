import type { ReactNode } from "react";
import type { FailureCode, FailureReport } from "../../protocol/index.ts";
import { paramsOf, t, worded } from "../../protocol/index.ts";
import { Problem } from "../kit/Problem.tsx";
import { ConsoleLink } from "./setup/ConsoleLink.tsx";

/** The usual headings for these codes speak of the model and its API key, so Lark's failures use others. */
const HEADING_CODES: Partial<Record<FailureCode, FailureCode>> = { network: "unavailable", bad_key: "refused" };

export function LarkProblem({ failure }: { failure?: FailureReport }): ReactNode {
  if (!failure) return null;
  const code = HEADING_CODES[failure.code] ?? failure.code;
  // What can be mended in the console gets a button in place of its address.
  const repair = paramsOf(failure.i18n, "lark.repair");
  if (!repair) return <Problem failure={{ ...failure, code }} />;
  const sentence = worded(t("lark.repair_here", { problem: repair.problem }));
  return <Problem failure={{ code, ...sentence }} action={<ConsoleLink href={String(repair.link)} />} />;
}
