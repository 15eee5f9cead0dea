// A message names its files in lines at its end, which any model or runtime can follow.
const FILE_LINE = /^\[Attached file: (.+[\\/]attachments[\\/][\w-]+[\\/][0-9a-f]{32}[\\/].+)\]$/;

export function withFiles(words: string, paths: string[]): string {
  return [words, paths.map((path) => `[Attached file: ${path}]`).join("\n")].filter(Boolean).join("\n\n");
}

export function splitFiles(message: string): { words: string; paths: string[] } {
  const lines = message.split("\n");
  const named = lines.splice(lines.findLastIndex((line) => !FILE_LINE.test(line)) + 1);
  const paths = named.map((line) => line.replace(FILE_LINE, "$1"));
  return { words: paths.length > 0 ? lines.join("\n").trimEnd() : message, paths };
}
