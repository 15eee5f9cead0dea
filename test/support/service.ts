import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A service that answers these paths with JSON, and leaves the others to the scripted model at `upstream`. */
export async function startService(routes: Record<string, () => unknown>, upstream?: string) {
  const asked: { path: string; headers: object }[] = [];
  const server = createServer((incoming, response) => {
    const { url: path = "", method, headers } = incoming;
    asked.push({ path, headers });
    if (routes[path]) return void response.end(JSON.stringify(routes[path]()));
    if (!upstream) return void response.writeHead(404).end();
    const passed = request(new URL(path, upstream), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(passed.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, asked };
}
