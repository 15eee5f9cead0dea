// Takes jobs over an IPC channel, one at a time. A worker converts, so that the main thread is free to enforce the limits.
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { convert } from "./convert.ts";
import type { Answer, Job } from "./job.ts";

const MAX_SECONDS = 30;
const MAX_HTML_SECONDS = 10;
const MAX_MEGABYTES = 1024;

if (isMainThread) supervise();
else parentPort?.on("message", async (job: Job) => parentPort?.postMessage(await convert(job)));

function supervise(): void {
  let verb = "read";
  let timer: NodeJS.Timeout | undefined;
  /** The parent kills this process after a failure. */
  function answer(result: Answer): void {
    clearTimeout(timer);
    process.send?.(result);
  }

  const worker = new Worker(import.meta.filename)
    .on("message", answer)
    .on("error", (error) => answer({ code: "unavailable", message: `could not be read: ${error.message}` }));

  process.on("message", (job: Job) => {
    verb = job.kind === "writer" ? "lay out" : "read";
    const seconds = job.kind === "html" ? MAX_HTML_SECONDS : MAX_SECONDS;
    const message = `takes over ${seconds} seconds to ${verb}, which is the limit.`;
    timer = setTimeout(() => answer({ code: "timeout", message }), seconds * 1000);
    worker.postMessage(job);
  });
  // A plain exit would wait for the worker.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

  setInterval(() => {
    if (process.memoryUsage.rss() <= MAX_MEGABYTES * 2 ** 20) return;
    answer({ code: "too_large", message: `needs over ${MAX_MEGABYTES} MB of memory to ${verb}, which is the limit.` });
  }, 50);
}
