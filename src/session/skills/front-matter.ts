import * as z from "zod";
import { Failure, issuesIn, t } from "../../protocol/index.ts";

const schema = z.object({
  name: z.string().optional(),
  description: z.string().trim().min(1),
  "disable-model-invocation": z.stringbool().optional(),
});

/** A key at the start of a line, with the indented lines that follow it. */
const FIELD = /^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t].*)?$)*)/gm;

/** The fields that a skill uses. `defaults` stand in for those that the text lacks. */
export async function parseFrontMatter(text: string, defaults: object = {}): Promise<z.infer<typeof schema>> {
  const { data, error } = schema.safeParse({ ...defaults, ...(await fieldsOf(text)) });
  if (error) throw new Failure("bad_input", t("skill.invalid_front_matter", { issues: issuesIn(error) }));
  return data;
}

/**
 * People write `description: Tidy a report: headings`, which is not YAML, and other agents take it. So where the whole is
 * not YAML each field is read alone, and a description without quotes is its text, whatever that holds.
 */
async function fieldsOf(text: string): Promise<object> {
  const { parseDocument } = await import("yaml");
  function parse(yaml: string): object | undefined {
    // In the failsafe schema every value is text, so a skill can be named 2048.
    const document = parseDocument(yaml, { schema: "failsafe", logLevel: "error" });
    return document.errors.length > 0 ? undefined : (document.toJS() ?? undefined);
  }

  const whole = parse(text);
  const fields: Record<string, unknown> = { ...whole };
  for (const [field, key = "", value = ""] of text.matchAll(FIELD)) {
    const asText = { [key]: value.trim() };
    if (key === "description" && /^\s*[^\s"'|>]/.test(value)) Object.assign(fields, asText);
    else if (!whole) Object.assign(fields, parse(field) ?? asText);
  }
  return fields;
}
