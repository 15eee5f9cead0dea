import type * as z from "zod";
import { english, type Text, t } from "./text.ts";

/** What a schema found wrong, on one line, each fault after the field that has it. */
export function issuesIn(error: z.ZodError): Text {
  return joined(error.issues.map(issueText));
}

/** The same in English, for a model or a terminal. */
export function describeIssues(error: z.ZodError): string {
  return english(issuesIn(error));
}

/** The options of a `refine` whose fault a person can meet in the window. */
export function saying(text: Text): { error: string; params: { text: Text } } {
  return { error: english(text), params: { text } };
}

/** By halves, so that thousands of faults do not nest thousands deep. */
function joined(faults: Text[]): Text {
  if (faults.length < 2) return faults[0] ?? "";
  const half = faults.length >> 1;
  return t("input.issues", { first: joined(faults.slice(0, half)), next: joined(faults.slice(half)) });
}

function issueText(issue: z.core.$ZodIssue): Text {
  const fault: Text = (issue.code === "custom" && issue.params?.text) || issue.message;
  return issue.path.length ? t("input.field", { field: issue.path.join("."), fault }) : fault;
}
