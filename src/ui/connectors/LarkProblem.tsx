import type { ReactNode } from "react";
import type { FailureCode, FailureReport } from "../../protocol/failure.ts";
import { Problem } from "../kit/Problem.tsx";
import { ConsoleLink } from "./setup/ConsoleLink.tsx";

/** The usual headings of these speak of the model and its API key. */
const INSTEAD: Partial<Record<FailureCode, FailureCode>> = { network: "unavailable", bad_key: "refused" };

/** What can be mended in the console ends with the address of its page. */
const REPAIR = /^(.*): (https?:\/\/\S+)$/;

export function LarkProblem({ failure }: { failure?: FailureReport }): ReactNode {
  if (!failure) return null;
  const [, words = failure.message, link] = REPAIR.exec(failure.message) ?? [];
  const code = INSTEAD[failure.code] ?? failure.code;
  return (
    <Problem failure={{ code, message: link ? `${words}.` : words }} action={link && <ConsoleLink href={link} />} />
  );
}
