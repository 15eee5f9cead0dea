import { fstatSync } from "node:fs";
import { isatty } from "node:tty";
import { Failure, MAX_MESSAGE_CHARS } from "../../protocol/index.ts";
import { attachedText, maskedText, tooLong } from "../../session/index.ts";
import { decodeText, type Scope, type Settings } from "../../system/index.ts";
import { isBinary } from "../../workspace/index.ts";
import { askOnOwnTerminal, plural, styled, tell } from "../terminal.ts";

const NAME = "standard input";
const SILENCE_MS = 3000;
/** No encoding takes more than four bytes a character. */
const MAX_BYTES = 4 * MAX_MESSAGE_CHARS;

/** The typed words with what is piped in, or that alone. A first or last word `-` waits for it however long it takes. */
export async function promptFrom(words: string[], scope: Scope, settings: Settings, quiet = false): Promise<string> {
  const typed = words.filter((word, at) => word !== "-" || (at > 0 && at < words.length - 1));
  const waits = typed.length < words.length;
  const prompt = typed.join(" ");
  // A terminal and /dev/null are devices. Asking this way does not set up `process.stdin`, which costs start-up time.
  const text = waits || !fstatSync(0).isCharacterDevice() ? await readText(waits, settings) : "";
  if (!text.trim()) {
    if (prompt.trim()) return prompt;
    throw new Failure("bad_input", "The prompt is empty. Say what to do.");
  }

  askOnOwnTerminal();
  if (!prompt.trim()) return maskedText(scope, settings, { name: NAME, text: text.trimEnd() });
  const attached = attachedText(scope, settings, { name: NAME, text });
  // In a `while read` loop these are the loop's other lines, which must not vanish without a word.
  if (!quiet) tell(styled("dim", `Added ${plural(text.trimEnd().split("\n").length, "line")} from ${NAME}.`));
  return `${prompt}\n\n${attached}`;
}

async function readText(waits: boolean, { config }: Settings): Promise<string> {
  if (isatty(0)) tell(`Type the prompt, then ${process.platform === "win32" ? "Ctrl+Z and Enter" : "Ctrl+D"}.`);
  const bytes = await readBytes(waits);
  if (bytes.length === 0) return "";
  if (isBinary(bytes)) {
    throw new Failure(
      "bad_input",
      `What is on ${NAME} is binary, not text. Attach a picture with --image, or name the file in the prompt.`,
    );
  }
  if (bytes.length > MAX_BYTES) throw tooLong(NAME);
  const { text } = await decodeText(bytes, { legacyEncoding: config.legacyEncoding });
  // Where only some lines end in CRLF, as in a diff, that may be the very thing to see.
  return /(?<!\r)\n/.test(text) ? text : text.replaceAll("\r\n", "\n");
}

/** Many programs start a command with a pipe that they never write to or close. Once text has begun, it is read to its end. */
function readBytes(waits: boolean): Promise<Buffer> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let size = 0;

  return new Promise((resolve, reject) => {
    function finish(): void {
      clearTimeout(silence);
      stdin.destroy();
      resolve(Buffer.concat(chunks));
    }
    function giveUp(): void {
      tell(
        `Warning: nothing came on ${NAME} for 3 seconds, so it is left out. To wait for it, end the command with "-". To skip the wait, add < /dev/null.`,
      );
      finish();
    }
    const silence = waits ? undefined : setTimeout(giveUp, SILENCE_MS);

    stdin.on("end", finish).on("data", (chunk: Buffer) => {
      clearTimeout(silence);
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) finish();
    });
    stdin.on("error", (error) => {
      // `nohup` leaves a standard input that cannot be read at all.
      if (waits || size > 0) reject(new Failure("bad_input", `Cannot read ${NAME}: ${error.message}`));
      finish();
    });
  });
}
