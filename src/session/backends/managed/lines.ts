import { StringDecoder } from "node:string_decoder";

/**
 * Returns a function that splits a stream's chunks into lines. Node's readline would also split at U+2028, which JSON
 * may hold.
 */
export function lineReader(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let partial = "";
  return (chunk) => {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  };
}
