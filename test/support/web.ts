import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Hit = { url: string; title: string; snippet: string };
type Asked = { url: string; headers: IncomingHttpHeaders; body: string };

/** Serves on loopback until the test ends. */
export async function serveLocally(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

/** A site. A string is an HTML page, and any other path is a 404. `asked` holds each request. */
export async function startSite(pages: Record<string, string | RequestListener>) {
  const asked: Asked[] = [];
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    asked.push({ url, headers, body: await text(request) });
    const page = pages[new URL(url, "http://site").pathname];
    if (typeof page === "function") page(request, response);
    else response.writeHead(page ? 200 : 404, { "content-type": "text/html; charset=utf-8" }).end(page);
  });
  const port = await serveLocally(server);
  return { url: `http://127.0.0.1:${port}`, host: `127.0.0.1:${port}`, port, asked };
}

export function answers(body: string | Uint8Array, headers = {}, status = 200): RequestListener {
  return (_request, response) => response.writeHead(status, headers).end(body);
}

/** Each service's path, and its answer for a list of hits. */
export const SEARCH_FORMS = {
  tavily: {
    path: "/search",
    answer: (hits: Hit[]) => ({ results: hits.map(({ url, title, snippet }) => ({ url, title, content: snippet })) }),
  },
  searxng: {
    path: "/search",
    answer: (hits: Hit[]) => ({ ...SEARCH_FORMS.tavily.answer(hits), unresponsive_engines: [] }),
  },
  brave: {
    path: "/res/v1/web/search",
    answer: (hits: Hit[]) => ({
      type: "search",
      web: { results: hits.map(({ url, title, snippet }) => ({ url, title, description: snippet })) },
    }),
  },
  exa: {
    path: "/search",
    answer: (hits: Hit[]) => ({ results: hits.map(({ url, title, snippet }) => ({ url, title, text: snippet })) }),
  },
  bocha: {
    path: "/v1/web-search",
    answer: (hits: Hit[]) => ({
      code: 200,
      data: { webPages: { value: hits.map(({ url, title, snippet }) => ({ url, name: title, snippet })) } },
    }),
  },
  doubao: {
    path: "/search_api/web_search",
    answer: (hits: Hit[]) => ({
      ResponseMetadata: {},
      Result: { WebResults: hits.map(({ url, title, snippet }) => ({ Url: url, Title: title, Snippet: snippet })) },
    }),
  },
};

/** A site, and a search that finds all its pages whatever is asked. `web` is the part of config.json that uses them. */
export async function startWeb(pages: Record<string, string | RequestListener>, search = "tavily") {
  const site = await startSite(pages);
  const hits = Object.keys(pages).map((path) => ({ url: site.url + path, title: path, snippet: `About ${path}` }));
  const form = SEARCH_FORMS[search];
  const service = await startSite({ [form.path]: answers(JSON.stringify(form.answer(hits))) });
  return { site, service, web: { search, searchUrl: service.url, allowHosts: [site.host] } };
}
