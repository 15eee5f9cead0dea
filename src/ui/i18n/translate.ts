import { escapePattern } from "../../protocol/pattern.ts";
import { CHINESE_REPORTS } from "./reports.ts";

const BLANK = /\{(\w+)\}/g;

/** For a blank that opens a sentence, which would otherwise swallow the sentences before it. */
const WITHIN_A_SENTENCE = String.raw`(?:(?![.?]\s+[^a-z]).)+?`;

/** Those that open with a blank fit the most, so they are tried last. */
const RULES = Object.entries(CHINESE_REPORTS)
  .sort(([a], [b]) => Number(a.startsWith("{")) - Number(b.startsWith("{")))
  .map(([english, chinese]) => ({ pattern: patternOf(english), chinese }));

/** Matches the sentence at the start of a text. A blank at its very end takes all the rest. */
function patternOf(english: string): RegExp {
  const blank = (name: string): string => `(?<${name}>${english.startsWith(`{${name}}`) ? WITHIN_A_SENTENCE : ".+?"})`;
  const source = english.split(BLANK).map((part, index) => (index % 2 ? blank(part) : escapePattern(part)));
  return new RegExp(`^${source.join("")}${english.endsWith("}") ? "$" : "(?:\\s+|$)"}`, "s");
}

/** A report from the engine in Chinese, sentence by sentence. From the first unknown one on, it stays as it is. */
export function inChinese(report: string): string {
  for (const { pattern, chinese } of RULES) {
    const match = pattern.exec(report);
    if (!match) continue;
    const filled = chinese.replace(BLANK, (_, name: string) => {
      const value = match.groups?.[name] ?? "";
      return name === "cause" ? inChinese(value) : value;
    });
    return filled + inChinese(report.slice(match[0].length));
  }
  return report;
}
