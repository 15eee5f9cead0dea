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
  const key = await lines.on("SIGINT", () => process.exit(EXIT.interrupted)).question("");
  lines.close();
  process.stderr.write("\n");
  return key.trim();
}
