// A server that does not read a model's own notation for tool calls passes it on as text. Such a call is never run,
// since the text may only quote one. The model is asked to make it again.

export const CALL_AS_TEXT =
  "Your last reply holds a tool call written as text, so nothing ran. Make it again as a real tool call. If it was only an example, give your answer again with the example in a code fence.";

/** Fenced blocks, closed or not, and inline code. */
const CODE = /^[ \t>]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t>]*\1|(?![\s\S]))|`[^`\n]+`/gm;

/** Each needs the start of a call after its tag, so that a sentence which names the tag is none. */
const NOTATIONS = [
  /<(\w+:)?(tool_calls?|function_calls?|tool_use)>\s*([{[]\s*["{]|<(function|invoke|name)\b|[\w.-]+(\s*<arg_key>|<\/tool_call>|\s*\{))/,
  /<function=[\w.-]+>\s*(<parameter|<\/function>|\{)/,
  /<(｜DSML｜)?invoke name="[\w.-]+">/,
  /\[TOOL_CALLS\]\s*(\[\s*\{|[\w.-]+(\[ARGS\]|\{))/,
  /<[|｜]tool[_▁]call[_▁]begin[|｜]>\s*\w|<\|python_tag\|>\s*\{/,
];

export function holdsCall(text: string): boolean {
  const prose = text.replace(CODE, "…");
  return NOTATIONS.some((notation) => notation.test(prose));
}
