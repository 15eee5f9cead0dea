import { createRequire } from "node:module";
import { packagePath } from "../../system/index.ts";
import { isPlaceholder, type Span } from "./values.ts";

/** As much of secretlint's interface as its rules use. Its own runner is asynchronous. */
type Message = { id: string; data?: { KEY?: string } };
type Context = {
  createTranslator(): (id: string, data?: Message["data"]) => Message;
  report(finding: { message: Message; range: [number, number] }): void;
};
type Rule = {
  meta: { id: string };
  create(context: Context, options: object): { file(source: { content: string }): void };
};

/** These would take examples for secrets, miss part of a key, or let a comment in the text turn masking off. */
const LEFT_OUT = /-(basicauth|database-connection-string|privatekey|gcp|filter-comments)$/;
const MIN_TOKEN_CHARS = 20;

let rules: Rule[] | undefined;

/** Finds the tokens of well-known services. The rules load on first use. */
export function findTokens(content: string): Span[] {
  rules ??= loadRules();
  const spans: Span[] = [];
  const context: Context = {
    createTranslator: () => (id, data) => ({ id, data }),
    report({ message: { id, data }, range }) {
      // AWS's rule gives a range that begins at the setting's name.
      const token = data?.KEY ?? content.slice(...range);
      const start = content.indexOf(token, range[0]);
      if (start === -1 || token.length < MIN_TOKEN_CHARS || isPlaceholder(token) || id === "AWSAccountID") return;
      spans.push({ start, end: start + token.length, name: id });
    },
  };
  for (const rule of rules) rule.create(context, { enableIDScanRule: true }).file({ content });
  return spans;
}

function loadRules(): Rule[] {
  const path = packagePath("dist", "secret-rules.cjs");
  const preset: { rules: Rule[] } = createRequire(path)(path);
  return preset.rules.filter(({ meta }) => !LEFT_OUT.test(meta.id));
}
