import { t } from "../protocol/index.ts";
import { parseJson } from "../system/index.ts";
import { badReply, checkReplySize, webPageIn } from "./failure.ts";

export type BodyReader = {
  /** Takes the next piece of the body, split anywhere. True once `[DONE]` has come. */
  read(piece: string): boolean;
  /** Takes the end of the body. */
  end(): void;
};

/**
 * Finds the JSON values in a reply's body: one for each server-sent event, or one in all if it is plain JSON.
 * A library would drop the `error:` field that some servers use, and wait for blank lines that others leave out.
 */
export function bodyReader(onValue: (value: unknown) => void): BodyReader {
  let partialLine = "";
  let partialData = "";
  let plainBody = "";
  let isStream = false;

  function readLine(line: string): boolean {
    if (line.startsWith("data:")) return readData(line.slice("data:".length).trim());
    if (line.startsWith("error:")) {
      const error = line.slice("error:".length).trim();
      onValue({ error: parseJson(error) ?? error });
    } else if (!isStream && !/^(:|event:|id:|retry:)/.test(line)) {
      plainBody += line;
    }
    return false;
  }

  function readData(data: string): boolean {
    isStream = true;
    if (data === "[DONE]") return true;
    // An event may spread its JSON over several lines.
    const value = parseJson(partialData + data);
    if (value === undefined && partialData && data.startsWith('{"')) throw damaged();
    partialData = value === undefined ? partialData + data : "";
    if (value !== undefined) onValue(value);
    return false;
  }

  function read(piece: string): boolean {
    const lines = piece.split(/[\r\n]/);
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? "";
    const done = lines.some((line) => readLine(line.trimStart()));
    if (done && partialData) throw damaged();
    checkReplySize(partialLine.length + partialData.length + plainBody.length);
    return done;
  }

  function end(): void {
    if (read("\n") || isStream || !plainBody) return;
    const value = parseJson(plainBody);
    if (value === undefined) throw badReply(t("model.not_a_chat_api", { words: webPageIn(plainBody) ?? plainBody }));
    onValue(Array.isArray(value) ? value[0] : value);
  }

  return { read, end };
}

/** Skipping the event would silently lose words or arguments. */
function damaged(): Error {
  return badReply(t("model.reply_not_json"));
}
