const PLACEHOLDER = /\[\d+ characters left out; recall "m\d+" returns them\]/;

/** Stands where text was left out. */
function placeholder(chars: number, messageId: string): string {
  return `[${chars} characters left out; recall "${messageId}" returns them]`;
}

/** A model can mistake a placeholder for the text itself, and write it into a file. */
export function holdsPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** At most `chars` from the start, without half a surrogate pair, which some services refuse. */
export function startOf(text: string, chars: number): string {
  return text.slice(0, chars).replace(/[\uD800-\uDBFF]$/, "");
}

function endOf(text: string, chars: number): string {
  return text.slice(text.length - chars).replace(/^[\uDC00-\uDFFF]/, "");
}

/** Keeps the start and the end, within `limit` if that leaves room for the placeholder. */
export function clipMiddle(text: string, limit: number, messageId: string): string {
  const markLength = placeholder(text.length, messageId).length + 2;
  if (text.length <= Math.max(limit, markLength)) return text;
  const half = Math.max(0, Math.floor((limit - markLength) / 2));
  const [start, end] = [startOf(text, half), endOf(text, half)];
  return [start, placeholder(text.length - start.length - end.length, messageId), end].filter(Boolean).join("\n");
}
