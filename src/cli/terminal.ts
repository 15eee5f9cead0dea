import { closeSync, openSync } from "node:fs";
import { isatty, ReadStream } from "node:tty";
import { styleText } from "node:util";
import { EXIT } from "./exit.ts";

type Style = Parameters<typeof styleText>[0];

/** Shows control and direction characters by name, so that a model's text cannot move the cursor or hide a command. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(
      /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

export function oneLine(text: string, width: number): string {
  const line = printable(text.trim().slice(0, width * 4)).replace(/\s+/g, " ");
  return line.length > width ? `${line.slice(0, width - 1).toWellFormed()}…` : line;
}

/** For standard error, where all progress goes. */
export function styled(style: Style, text: string): string {
  return process.stderr.isTTY && process.stderr.hasColors() ? styleText(style, text, { validateStream: false }) : text;
}

export function tell(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const OWN_TERMINAL = process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty";
let asksOwnTerminal = false;

/** For when standard input has carried the prompt. The person may still be at the terminal that shows the progress. */
export function askOnOwnTerminal(): void {
  if (!isatty(2)) return;
  try {
    closeSync(openSync(OWN_TERMINAL, "r+"));
    asksOwnTerminal = true;
  } catch {
    // The process has no terminal of its own, so nobody is asked.
  }
}

/** Lends the stream that the person's answers come from. Only standard input stops reading when it is paused. */
export async function withKeyboard<Result>(read: (keyboard: ReadStream) => Promise<Result>): Promise<Result> {
  if (!asksOwnTerminal) return read(process.stdin);
  const keyboard = new ReadStream(openSync(OWN_TERMINAL, "r+"));
  return read(keyboard).finally(() => keyboard.destroy());
}

/** Checks the file descriptors, since merely touching `process.stdin` costs start-up time. */
export function hasTerminal(): boolean {
  return asksOwnTerminal || (isatty(0) && isatty(2));
}

export type Output = { json?: boolean };

export function print({ json }: Output, value: unknown, text: string): number {
  console.log(json ? JSON.stringify(value) : text);
  return EXIT.done;
}
