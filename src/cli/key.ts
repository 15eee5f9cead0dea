import { createInterface } from "node:readline/promises";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../system/text.ts";
import { EXIT } from "./exit.ts";

/** Typed unseen, or piped in. Never an argument, since other programs can see a command line. */
export async function readKey(name = "API key"): Promise<string> {
  if (!process.stdin.isTTY) return (await decodeText(await buffer(process.stdin))).text.trim();
  process.stderr.write(`${name} (hidden; Enter for none, or to keep the saved one): `);
  // With no output, what is typed is not shown.
  const lines = createInterface({ input: process.stdin, terminal: true });
  const cancel = (): never => process.exit(EXIT.interrupted);
  const key = await lines.on("SIGINT", cancel).on("close", cancel).question("");
  lines.off("close", cancel).close();
  process.stderr.write("\n");
  return key.trim();
}
