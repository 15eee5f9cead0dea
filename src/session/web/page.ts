import type { IncomingMessage } from "node:http";
import { MIMEType } from "node:util";
import sniffEncoding from "html-encoding-sniffer";
import { Failure } from "../../protocol/index.ts";
import { decodeText } from "../../system/index.ts";
import { convertToText, documentKind } from "../../workspace/index.ts";
import { describeStatus, isSuccess, readBody, withNetworkLimits } from "./download.ts";
import { followRedirects, type Guard } from "./follow.ts";

/** `url` is where the redirects ended. */
export type Page = { url: URL; text: string };

type Download = { url: URL; type: string; bytes: Buffer };

const MEDIA = /^(image\/(?!svg)|audio\/|video\/|font\/)/;
const BLOCKS = new Set([401, 403, 407, 429, 451]);

export async function fetchPage(start: URL, guard: Guard, stop: AbortSignal): Promise<Page> {
  const download = await withNetworkLimits(start.host, stop, async (signal) => {
    const { url, response } = await followRedirects(start, guard, signal);
    const type = response.headers["content-type"]?.toLowerCase() ?? "";
    if (isSuccess(response) && !MEDIA.test(type)) return { url, type, bytes: await readBody(response) };
    response.destroy();
    throw isSuccess(response) ? notText(type) : refusal(url, response);
  });
  return { url: download.url, text: await textOf(download, stop) };
}

async function textOf({ url, type, bytes }: Download, signal: AbortSignal): Promise<string> {
  const start = bytes.toString("latin1", 0, 100);
  const kind = start.startsWith("%PDF-") ? "pdf" : start.startsWith("PK\x03\x04") && documentKind(url.pathname);
  if (kind) return convertToText("The document", { kind, bytes }, signal);

  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel: charsetOf(type), defaultEncoding: "" });
  const { text } = await decodeText(bytes, { encoding });
  if (text.includes("\0")) throw notText(type);
  const isHtml = type ? type.includes("html") : /^\s*<(!doctype )?html/i.test(text);
  if (isHtml) return convertToText("The page", { kind: "html", html: text, url: url.href }, signal);
  return text || "[The page is empty.]";
}

function charsetOf(type: string): string | undefined {
  try {
    return new MIMEType(type).params.get("charset") ?? undefined;
  } catch {
    // The header is missing or malformed, so the bytes decide.
    return undefined;
  }
}

function refusal({ host }: URL, response: IncomingMessage): Failure {
  const answered = `${host} answered ${describeStatus(response)}`;
  if (!BLOCKS.has(response.statusCode ?? 0)) return new Failure("unavailable", `${answered}. The page was not read.`);
  return new Failure(
    "refused",
    `${answered}: it blocks or limits this request. The page may exist; try another source.`,
  );
}

function notText(type: string): Failure {
  return new Failure("bad_input", `The answer is ${type.slice(0, 80) || "binary"}, not a page, text or a document.`);
}
