/** Comparing two unlike texts can take minutes. Past this, a plainer answer is used. */
export const DIFF_TIMEOUT_MS = 500;

export function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Each with its end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function usualLineEnd(text: string): string {
  const crlfCount = text.split("\r\n").length - 1;
  const lfCount = text.split("\n").length - 1 - crlfCount;
  return crlfCount > lfCount ? "\r\n" : "\n";
}

/** Gives `text` the line ends of `old`, which it replaces. Where those are mixed, each line that stays keeps its own. */
export async function withLineEndsOf(old: string, text: string, fallback = "\n"): Promise<string> {
  const plain = withLf(text);
  const usual = old.includes("\n") ? usualLineEnd(old) : fallback;
  const isMixed = old.includes("\r\n") && /(?<!\r)\n/.test(old);
  if (!isMixed) return plain.replaceAll("\n", usual);

  const { diffLines } = await import("diff");
  const changes = diffLines(withLf(old), plain, { timeout: DIFF_TIMEOUT_MS });
  if (!changes) return plain.replaceAll("\n", usual);

  const ends = old.match(/\r?\n/g) ?? [];
  let oldLine = 0;
  let replacedLines = 0;
  let result = "";
  for (const { value, count, added, removed } of changes) {
    // A changed line takes the end of the line that it replaces.
    let line = added ? oldLine - replacedLines : oldLine;
    if (!added) oldLine += count;
    if (!removed) result += value.replaceAll("\n", () => (line < oldLine ? ends[line++] : undefined) ?? usual);
    replacedLines = removed ? count : 0;
  }
  return result;
}
