import type { Extension as FromMarkdown } from "mdast-util-from-markdown";
import type { Construct, Extension, State } from "micromark-util-types";
import type { Processor } from "unified";

// Not `remark-math`, which takes "$5 and $10" for a formula and does not know `\(…\)`, which many models write.

declare module "micromark-util-types" {
  interface TokenTypeMap {
    formula: "formula";
  }
}

/**
 * A formula within one line. Single dollars follow Pandoc's rule: no space just inside either, and no digit after the
 * second. `\[1\]` is a pair of escaped brackets, unless it holds some sign of mathematics.
 */
const FORMULA = new RegExp(
  [
    /\$\$(?![,，、]| [a-z ]{2,} \$)[^\n`$]{1,2000}\$\$(?!\d)/,
    /(?<![\w$])\$(?![\s$])(?:\\.|[^\n`$\\]){1,500}(?<![\s(（/~-])\$(?![\w{($])/,
    /\\\([^\n`]{1,2000}?\\\)/,
    /\\\[(?=[^\n\]]*[=^+<>]|[^\n\]]*\\[a-zA-Z])[^\n`]{1,2000}?\\\]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "y",
);

/** Fenced code, which is passed over, or a formula on lines of its own. */
const FENCE_OR_DISPLAY =
  /^[-*+\d.) \t>]*(`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:^[ \t>]*\1|(?![\s\S]))|^([ \t>]*)(?:\$\$((?:(?!\$\$|\n\s*\n|```)[\s\S]){1,4000})\$\$|\\\[((?:(?!\\\]|\n\s*\n|```)[\s\S]){1,4000})\\\])[ \t]*$/gm;

/** Puts formulas of several lines in `math` fences, where a line that starts with `-` or `=` is not Markdown. */
export function fenceFormulas(source: string): string {
  return source.replace(FENCE_OR_DISPLAY, (whole, _fence, margin, dollars, brackets) => {
    const tex: string | undefined = dollars ?? brackets;
    if (!tex?.includes("\n")) return whole;
    return ["```math", tex.replace(/^[\s>]+|[\s>]+$/g, ""), "```"].map((line) => margin + line).join("\n");
  });
}

/** A remark plugin for `source`: makes each formula a `var` element, which holds it with its delimiters. */
export function inlineFormulas(this: Processor, source: string): void {
  const formula: Construct = {
    tokenize(effects, ok, nok) {
      FORMULA.lastIndex = this.now().offset;
      const end = FORMULA.test(source) ? FORMULA.lastIndex : undefined;
      const inside: State = (code) => {
        if (end && this.now().offset >= end) {
          effects.exit("formula");
          return ok(code);
        }
        // A table's cell can end first.
        if (!end || code === null) return nok(code);
        effects.consume(code);
        return inside;
      };
      return (code) => {
        effects.enter("formula");
        return inside(code);
      };
    },
  };
  const data = this.data() as { micromarkExtensions?: Extension[]; fromMarkdownExtensions?: unknown[] };
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { text: { 36: formula, 92: formula } }];
  data.fromMarkdownExtensions = [...(data.fromMarkdownExtensions ?? []), TO_TREE];
}

const TO_TREE: FromMarkdown = {
  enter: {
    formula(token) {
      this.enter({ type: "inlineCode", value: this.sliceSerialize(token), data: { hName: "var" } }, token);
    },
  },
  exit: {
    formula(token) {
      this.exit(token);
    },
  },
};
