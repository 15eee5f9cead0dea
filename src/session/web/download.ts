import type { IncomingMessage, RequestOptions } from "node:http";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { Failure, reportOf } from "../../protocol/index.ts";
import { isCertificateError, openRequest } from "../../system/index.ts";
import { describeSize, MEGABYTE } from "../../workspace/index.ts";

const MAX_BYTES = 20 * MEGABYTE;
const MAX_SECONDS = 30;

const UNPACKERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Gives `work` a limited time, and turns whatever goes wrong on the way to `host` into a failure that names it. */
export async function withNetworkLimits<T>(
  host: string,
  stop: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = AbortSignal.timeout(MAX_SECONDS * 1000);
  try {
    return await work(AbortSignal.any([stop, deadline]));
  } catch (error) {
    stop.throwIfAborted();
    if (error instanceof Failure) throw error;
    if (deadline.aborted) throw new Failure("timeout", `${host} did not finish within ${MAX_SECONDS} seconds.`);
    const cause = reportOf(error instanceof AggregateError ? error.errors[0] : error).message;
    if (isCertificateError(error)) {
      throw new Failure("certificate", `The certificate of ${host} cannot be trusted: ${cause}.`);
    }
    throw new Failure("network", `${host} could not be read: ${cause}.`);
  }
}

/** Settles when the headers have come. */
export async function send(url: URL, options: RequestOptions, body?: string): Promise<IncomingMessage> {
  const request = await openRequest(url, options);
  return new Promise((resolve, reject) => {
    request.on("response", resolve).on("error", reject).end(body);
  });
}

/** The body, unpacked. The limit is on the unpacked size, so a small download cannot swell past it. */
export async function readBody(response: IncomingMessage): Promise<Buffer> {
  try {
    refuseLarge(Number(response.headers["content-length"]));
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of unpacked(response)) {
      size += chunk.length;
      refuseLarge(size);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } finally {
    if (!response.complete) response.destroy();
  }
}

export function isSuccess({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

/** Such as "HTTP 429 (retry after 30)". */
export function describeStatus({ statusCode, headers }: IncomingMessage): string {
  const wait = headers["retry-after"]?.slice(0, 40);
  return wait ? `HTTP ${statusCode} (retry after ${wait})` : `HTTP ${statusCode}`;
}

function unpacked(response: IncomingMessage): Readable {
  const unpacker = UNPACKERS.get(response.headers["content-encoding"]?.toLowerCase() ?? "");
  // A fault anywhere in the pipeline reaches whoever reads its end.
  return unpacker ? pipeline(response, unpacker(), () => {}) : response;
}

function refuseLarge(bytes: number): void {
  if (bytes > MAX_BYTES) {
    throw new Failure("too_large", `The answer is over the limit of ${describeSize(MAX_BYTES)}. Use another source.`);
  }
}
