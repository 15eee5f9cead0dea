/** What stands between a pair of brackets. */
export type Group = { kind: "group"; opener: "(" | "$(" | "@(" | "@{" | "{" | "["; body: Pipeline[] };
export type Variable = { kind: "variable"; name: string };

export type Value =
  | Group
  | Variable
  /** A string or a bare word, with whatever is expanded inside it. */
  | { kind: "text"; pieces: (string | Variable | Group)[]; bare: boolean }
  /** A property, an index or a call of a harmless method. */
  | { kind: "member"; of: Value; name: string; args?: Group }
  | { kind: "list"; items: Value[] };

export type Stage =
  | { kind: "command"; name: Value; args: Value[]; outputs: Value[] }
  /** Its operators only compute, so its values are all that is kept. */
  | { kind: "expression"; values: Value[]; outputs: Value[] };

/** `joiner` ties it to the pipeline before it. `assigns` is the variable that takes its result. */
export type Pipeline = { stages: Stage[]; joiner?: string | undefined; assigns?: string | undefined };

/** `unsupported` lists what lies outside the accepted subset. The rest is still parsed, as well as it can be. */
export type Script = { body: Pipeline[]; unsupported: string[]; unbalanced: boolean };

export type Scanner = Omit<Script, "body"> & {
  source: string;
  at: number;
  /** Parses statements up to and including `closer`. */
  parseBody(scanner: Scanner, closer: string, isTable: boolean): Pipeline[];
};

/** Consumes and returns what the sticky `pattern` matches at the current position. */
export function take(scanner: Scanner, pattern: RegExp): string | undefined {
  pattern.lastIndex = scanner.at;
  const text = pattern.exec(scanner.source)?.[0];
  scanner.at += text?.length ?? 0;
  return text;
}

export function sees(scanner: Scanner, pattern: RegExp): boolean {
  pattern.lastIndex = scanner.at;
  return pattern.test(scanner.source);
}
