// Takes one job over an IPC channel. A worker converts, so that the main thread is free to enforce the limits.
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { convert } from "./convert.ts";
import type { Answer, Job } from "./job.ts";

const MAX_SECONDS = { html: 10, pdf: 30, docx: 30, xlsx: 30, image: 30 };
const MAX_MEGABYTES = 1024;

if (isMainThread) {
  process.once("message", supervise);
  // A plain exit would wait for the worker.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
} else {
  void convert(workerData).then((result) => parentPort?.postMessage(result));
}

function supervise(job: Job): void {
  new Worker(import.meta.filename, { workerData: job })
    .on("message", answer)
    .on("error", (error) => answer({ code: "unavailable", message: `could not be read: ${error.message}` }));

  const seconds = MAX_SECONDS[job.kind];
  setTimeout(() => {
    answer({ code: "timeout", message: `takes over ${seconds} seconds to read, which is the limit.` });
  }, seconds * 1000);

  setInterval(() => {
    if (process.memoryUsage.rss() <= MAX_MEGABYTES * 2 ** 20) return;
    answer({ code: "too_large", message: `needs over ${MAX_MEGABYTES} MB of memory to read, which is the limit.` });
  }, 50);
}

/** The parent kills this process at its first answer. */
function answer(result: Answer): void {
  process.send?.(result);
}
