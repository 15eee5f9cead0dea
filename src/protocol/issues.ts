import type * as z from "zod";

/** What a schema found wrong, on one line, each fault after the field that has it. */
export function describeIssues(error: z.ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message)).join("; ");
}
