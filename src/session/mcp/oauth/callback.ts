import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { causeOf, Failure, t } from "../../../protocol/index.ts";

/** Where the browser comes back to. Only a visit that brings `state` counts. */
export type Callback = { url: string; state: string; answer: Promise<URLSearchParams>; close(): void };

const PAGE = "You can close this page and go back to Longhaul.\n可以关闭这个页面，回到 Longhaul。\n";

export async function listenForCallback(port = 0): Promise<Callback> {
  const state = randomBytes(24).toString("base64url");
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on("request", ({ url = "" }, response) => {
      const query = new URLSearchParams(url.split(/\?(.*)/)[1]);
      if (query.get("state") !== state) return void response.writeHead(404).end();
      response.writeHead(200, { "content-type": "text/plain; charset=utf-8", connection: "close" });
      response.end(PAGE, () => resolve(query));
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new Failure("unavailable", t("mcp.no_callback", { cause: causeOf(error) }));
  });
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/callback`;
  return { url, state, answer, close: () => server.close().closeAllConnections() };
}
