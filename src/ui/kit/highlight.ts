import type { Highlighted, HighlightJob, Token } from "./highlight.worker.ts";

let worker: Worker | undefined;

function ask<Answer>(job: HighlightJob): Promise<Answer | undefined> {
  worker ??= new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(job, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}

/** Off the main thread. Undefined for a language that is not known. */
export function highlight(job: HighlightJob): Promise<Highlighted | undefined> {
  return ask(job);
}

export function highlightLines(job: HighlightJob): Promise<Token[][] | undefined> {
  return ask({ ...job, byLine: true });
}
