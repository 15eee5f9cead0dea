import { readFileSync } from "node:fs";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { type Done, Failure, reportOf, systemCode } from "../../protocol/index.ts";
import { type Run, type Session, withTotals } from "../../session/index.ts";
import { decodeText, type Fields, isFields, parseJson, parseJsonFile, textOf } from "../../system/index.ts";
import { oneLine, tell } from "../terminal.ts";

/** `json` is the model's own text, since parsing and printing it again would round long numbers. */
export type Answer = { json: string } | { problem: string };

export type OutputSchema = {
  /** Goes with the prompt. It is said in words because that works on every API, and beside tools. */
  instruction: string;
  /** Has the model mend its last reply until it fits. There is no answer if a turn did not complete. */
  settle(session: Session, done: Done, runWith: RunWith): Promise<{ done: Done; answer?: Answer }>;
};

type RunWith = (input: Run["input"]) => Promise<Done | undefined>;

const RETRIES = 3;
const MOST_PROBLEMS = 10;

export async function loadOutputSchema(path: string): Promise<OutputSchema> {
  try {
    const schema = await parseJsonFile(path, (await decodeText(readFileSync(path))).text);
    if (!isFields(schema)) throw new Error("A JSON Schema is an object.");
    const validate = compile(schema, path);
    return {
      instruction: `<answer_format>\nA program reads your last message. When the work is done, end with one JSON value and no other text. It must fit this JSON Schema:\n${JSON.stringify(schema)}\n</answer_format>`,
      settle: (session, done, runWith) => settle(validate, session, done, runWith),
    };
  } catch (error) {
    const cause = systemCode(error) === "ENOENT" ? "There is no such file." : reportOf(error).message;
    throw new Failure("bad_input", `${path} cannot be used as the output schema. ${cause}`);
  }
}

/** Ajv's own `$async` is dropped: it would make every check a promise, which passes for true. */
function compile({ $schema, $async, ...schema }: Fields, path: string): ValidateFunction {
  const draft = textOf($schema);
  const Validator = draft.includes("draft-0") ? Ajv : draft.includes("2019-09") ? Ajv2019 : Ajv2020;
  function compileAs(strictSchema: boolean): ValidateFunction {
    const ajv = new Validator({ strict: false, strictSchema, allErrors: true, logger: false, multipleOfPrecision: 9 });
    return formats.default(ajv).compile(schema);
  }
  try {
    return compileAs(true);
  } catch (error) {
    // The standard passes over a keyword that it does not know, but that may be a misspelt "required".
    const validate = compileAs(false);
    tell(
      `Warning: part of ${path} is not checked: ${oneLine(reportOf(error).message.replace("strict mode: ", ""), 200)}`,
    );
    return validate;
  }
}

async function settle(
  validate: ValidateFunction,
  session: Session,
  first: Done,
  runWith: RunWith,
): ReturnType<OutputSchema["settle"]> {
  let done = first;
  for (let retries = 0; done.reason === "completed"; retries++) {
    const reply = session.ledgers.thread.history.findLast(({ role }) => role === "assistant");
    const answer = answerIn(reply?.content ?? "", validate);
    if ("json" in answer || retries === RETRIES) return { done, answer };
    const text = `Your last message does not fit the JSON Schema: ${answer.problem}. Send the whole JSON value again, mended, with no other text.`;
    const again = await runWith({ text, author: "longhaul" });
    if (!again) break;
    done = withTotals(done, again);
  }
  return { done };
}

/** Models like to put JSON in a code block. With several blocks it is unclear which is meant. */
function answerIn(reply: string, validate: ValidateFunction): Answer {
  const [block, another] = reply.matchAll(/^```\w*[ \t]*\r?\n(.*?)^```/gms);
  const json = ((!another && block?.[1]) || reply).trim();
  const value = parseJson(json);
  if (value === undefined) return { problem: "it is not one valid JSON value" };
  if (validate(value)) return { json };
  return { problem: (validate.errors ?? []).slice(0, MOST_PROBLEMS).map(describe).join("; ") };
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue;
  return `${instancePath || "the value"} ${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`;
}
