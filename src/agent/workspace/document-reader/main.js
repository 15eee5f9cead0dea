// Usage: main.js KIND PATH, with an IPC channel. A worker converts, so that this thread is free to enforce the limits.
import { Worker } from "node:worker_threads";

const MAX_SECONDS = 30;
const MAX_MEGABYTES = 1024;

const [kind, path] = process.argv.slice(2);
const worker = new Worker(new URL("convert.js", import.meta.url), { workerData: { kind, path } });

worker.on("message", (answer) => process.send(answer));
worker.on("error", (error) => process.send({ code: "unavailable", message: `could not be read: ${error.message}` }));

setTimeout(() => {
  process.send({ code: "timeout", message: `takes over ${MAX_SECONDS} seconds to read, which is the limit.` });
}, MAX_SECONDS * 1000);

setInterval(() => {
  if (process.memoryUsage.rss() > MAX_MEGABYTES * 2 ** 20) {
    process.send({
      code: "too_large",
      message: `needs over ${MAX_MEGABYTES} MB of memory to read, which is the limit.`,
    });
  }
  // The parent kills this process at its first answer. A plain exit would wait for the worker.
  if (!process.connected) process.kill(process.pid, "SIGKILL");
}, 50);
