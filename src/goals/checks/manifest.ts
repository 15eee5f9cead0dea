import { isDeepStrictEqual } from "node:util";

type Manifest = { scripts?: Record<string, unknown> } & Record<string, unknown>;

/** Ordinary work changes these, and they do not say what a script runs. */
const FREE_FIELD = /^(\w*dependencies|version|description|keywords|license|author|files|engines)$/i;

export function manifestOf(bytes: Buffer): Manifest | undefined {
  try {
    return Object(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}

/** Whether two versions of a package.json differ only in ways that leave its scripts and their settings alone. */
export function runsTheSame(before: Buffer, after: Buffer): boolean {
  const [was, is] = [before, after].map(manifestOf);
  return was !== undefined && is !== undefined && isDeepStrictEqual(fixedFields(was), fixedFields(is));
}

function fixedFields(manifest: Manifest): object {
  return Object.fromEntries(Object.entries(manifest).filter(([field]) => !FREE_FIELD.test(field)));
}
