import { StringDecoder } from "node:string_decoder";

/** Its result takes a stream's chunks. Node's readline would also split at U+2028, which JSON strings may hold. */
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
