// Takes jobs over an IPC channel, one at a time. A worker converts, so that the main thread is free to enforce the limits.
import { once } from "node:events";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import type { Answer, Job } from "./job.ts";

const MAX_SECONDS = 30;
const MAX_HTML_SECONDS = 10;
const MAX_MEGABYTES = 1024;

if (isMainThread) supervise();
else void work();

async function work(): Promise<void> {
  // Nothing here fetches, but PDF.js looks at `Response` as it loads, which would make Node load its whole HTTP client.
  Reflect.deleteProperty(globalThis, "Response");
  Object.assign(globalThis, { Response: class {} });
  const { convert } = await import("./convert.ts");
  parentPort?.on("message", async (job: Job) => parentPort?.postMessage(await convert(job)));
}

function supervise(): void {
  let verb = "read";
  let timer: NodeJS.Timeout | undefined;
  /** The parent kills this process after a failure. */
  function answer(result: Answer): void {
    clearTimeout(timer);
    process.send?.(result);
  }

  const fail = (error: Error): void => answer({ code: "unavailable", message: `could not be read: ${error.message}` });
  const worker = new Worker(import.meta.filename, { env: { ...process.env, DISABLE_SYSTEM_FONTS_LOAD: "1" } });

  async function ask(job: Job): Promise<Answer> {
    worker.postMessage(job);
    return (await once(worker, "message"))[0];
  }

  /**
   * Loading the canvas lists the system's fonts for the whole process, which takes as long as loading PDF.js. So this
   * thread does it meanwhile, and keeps the document back until it is free to enforce the limits again.
   */
  async function askWithFonts(job: Job): Promise<Answer> {
    await Promise.all([ask({ kind: "load", of: "pdf" }), import("@napi-rs/canvas")]);
    return ask(job);
  }

  process.on("message", (job: Job) => {
    verb = job.kind === "writer" ? "lay out" : "read";
    const seconds = job.kind === "html" ? MAX_HTML_SECONDS : MAX_SECONDS;
    const message = `takes over ${seconds} seconds to ${verb}, which is the limit.`;
    timer = setTimeout(() => answer({ code: "timeout", message }), seconds * 1000);
    const draws = "pictures" in job || (job.kind === "load" && job.of === "pdf");
    (draws ? askWithFonts(job) : ask(job)).then(answer, fail);
  });
  // A plain exit would wait for the worker.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

  setInterval(() => {
    if (process.memoryUsage.rss() <= MAX_MEGABYTES * 2 ** 20) return;
    answer({ code: "too_large", message: `needs over ${MAX_MEGABYTES} MB of memory to ${verb}, which is the limit.` });
  }, 50);
}
