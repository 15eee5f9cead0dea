import { createInterface } from "node:readline/promises";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { ReadStream } from "node:tty";
import { decodeText } from "../system/index.ts";
import { EXIT } from "./exit.ts";
import { hasTerminal, withKeyboard } from "./terminal.ts";

const DRAIN_MS = 50;

/** Reads one line from the terminal. Ctrl+C and Ctrl+D call `onCancel`, and reject through `signal`. */
export function askLine(prompt: string, signal: AbortSignal, onCancel: () => void): Promise<string> {
  return withKeyboard(async (keyboard) => {
    await discardTypeAhead(keyboard, onCancel);
    const lines = createInterface({ input: keyboard, output: process.stderr });
    lines.on("SIGINT", onCancel).on("close", onCancel);
    try {
      return (await lines.question(prompt, { signal })).trim();
    } finally {
      lines.off("close", onCancel).close();
    }
  });
}

/** Enter alone gives the `usual` answer. With no terminal, or after Ctrl+C, the answer is no. */
export async function confirm(question: string, usual: "yes" | "no" = "no"): Promise<boolean> {
  if (!hasTerminal()) return false;
  const cancelled = new AbortController();
  const prompt = `${question} ${usual === "yes" ? "[Y/n]" : "[y/N]"} `;
  const answer = await askLine(prompt, cancelled.signal, () => cancelled.abort()).catch(() => "no");
  return /^y(es)?$/i.test(answer || usual);
}

/** A "y" typed before the question was shown is no answer to it. */
async function discardTypeAhead(keyboard: ReadStream, onCancel: () => void): Promise<void> {
  const discard = (typed: Buffer): void => void (typed.includes("\x03") && onCancel());
  keyboard.setRawMode(true).on("data", discard).resume();
  await sleep(DRAIN_MS);
  keyboard.off("data", discard).setRawMode(false).pause();
}

/** Reads a key typed without echo, or piped in. Never an argument, since other programs can see a command line. */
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
