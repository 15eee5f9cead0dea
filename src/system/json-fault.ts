const REMEDIES: Record<string, string> = {
  InvalidCommentToken: "JSON has no comments, so take this one out.",
  InvalidEscapeCharacter: "Write each \\ in a path as / or \\\\.",
  InvalidUnicode: "Write each \\ in a path as / or \\\\.",
  UnexpectedEndOfString: 'A closing " is missing.',
  CommaExpected: "A comma is missing before this.",
  ColonExpected: "A colon is missing before this.",
  CloseBraceExpected: "A closing } is missing.",
  CloseBracketExpected: "A closing ] is missing.",
  InvalidSymbol:
    'JSON has no such word or sign. Text goes in straight double quotes ("), and punctuation is half-width.',
};

/** The end of a sentence that says where the first fault is and how to mend it. It quotes none of the text. */
export async function describeJsonFault(text: string): Promise<string> {
  const { visit, printParseErrorCode } = await import("jsonc-parser");
  let first: string | undefined;

  function onError(code: number, offset: number, _length: number, line: number, column: number): void {
    const followsLastItem = /[}\]]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(",");
    const remedy = followsLastItem ? "Take out the comma after the last item." : REMEDIES[printParseErrorCode(code)];
    first ??= ` at line ${line + 1}, column ${column + 1}. ${remedy ?? "Mend it or move it away."}`;
  }

  visit(text, { onError }, { disallowComments: true });
  return first ?? ". Mend it or move it away.";
}
