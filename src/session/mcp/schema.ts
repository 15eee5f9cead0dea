// A tool's JSON Schema is written for its server. Services are stricter about it, and models less exact.
import { type Fields, fieldsOf, isFields, listOf, parseJson, textOf } from "../../system/index.ts";

const ALTERNATIVES = ["anyOf", "oneOf", "allOf"];
const HOLDS_SCHEMAS = [
  ...ALTERNATIVES,
  "items",
  "prefixItems",
  "additionalProperties",
  "contains",
  "not",
  "if",
  "then",
  "else",
];
const NAMES_SCHEMAS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/** The schema in a form that services take. It may allow more than the original, which the server still checks. */
export function acceptableSchema(original: Fields): Fields {
  // They want a plain object at the top, with `properties`.
  const { $schema, anyOf, oneOf, allOf, ...top } = original;
  const properties = variantsOf(original, original).map((variant) => fieldsOf(variant.properties));
  return withItems({ ...top, properties: Object.assign({}, ...properties, top.properties) });
}

/** Gives each array in it an `items`. */
function withItems(schema: Fields): Fields {
  const within = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(within);
    return isFields(value) ? withItems(value) : value;
  };
  const completed = mapValues(schema, (value, keyword) => {
    if (NAMES_SCHEMAS.includes(keyword)) return mapValues(fieldsOf(value), within);
    return HOLDS_SCHEMAS.includes(keyword) ? within(value) : value;
  });
  return [schema.type].flat().includes("array") && !schema.items ? { ...completed, items: {} } : completed;
}

/** Takes the quotes off each value that the schema wants as something else, and that means just that without them. */
export function unquoted(args: Fields, root: Fields): Fields {
  function fit(given: unknown, schemas: unknown[]): unknown {
    const variants = schemas.flatMap((schema) => variantsOf(schema, root));
    const value = typeof given === "string" ? withoutQuotes(given, variants.flatMap(typesOf)) : given;
    if (Array.isArray(value)) return value.map((item, index) => fit(item, variants.map(schemaOfItem(index))));
    return isFields(value) ? mapValues(value, (field, name) => fit(field, variants.map(schemaOfField(name)))) : value;
  }
  return fieldsOf(fit(args, [root]));
}

function withoutQuotes(text: string, types: string[]): unknown {
  if (types.includes("string")) return text;
  const value = parseJson(/^(True|False)$/.test(text) ? text.toLowerCase() : text);
  // A long id would lose its last digits.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return text;
  return types.includes(typeOf(value)) || (Number.isInteger(value) && types.includes("integer")) ? value : text;
}

function schemaOfField(name: string): (schema: Fields) => unknown {
  return ({ properties, additionalProperties }) => fieldsOf(properties)[name] ?? additionalProperties;
}

function schemaOfItem(index: number): (schema: Fields) => unknown {
  return ({ prefixItems, items }) => listOf(prefixItems ?? items)[index] ?? items;
}

/** A schema, and all that it refers to or offers as alternatives. */
function variantsOf(schema: unknown, root: Fields, seen = new Set<unknown>()): Fields[] {
  if (!isFields(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const [document, ...path] = textOf(schema.$ref).split("/");
  const referred = document === "#" ? path.reduce((part: unknown, name) => fieldsOf(part)[name], root) : undefined;
  const others = [referred, ...ALTERNATIVES.flatMap((keyword) => listOf(schema[keyword]))];
  return [schema, ...others.flatMap((other) => variantsOf(other, root, seen))];
}

function typesOf(schema: Fields): string[] {
  if (schema.type) return [schema.type].flat().map(textOf);
  return ("const" in schema ? [schema.const] : listOf(schema.enum)).map(typeOf);
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

function mapValues(fields: Fields, map: (value: unknown, name: string) => unknown): Fields {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, map(value, name)]));
}
