import { readFile } from "node:fs/promises";
import { getMimeType } from "hono/utils/mime";
import { packagePath } from "../system/index.ts";

/** Plain names only, none of which begins with a dot, so no path leads out of the folder. */
const FILE_PATH = /^(\/[\w-][\w.-]*)+$/;

/** The page may run its own scripts and talk to the engine, and nothing else: no remote image, frame or form. */
function policy(connectTo: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "font-src 'self'",
    `connect-src ${connectTo}`,
    "frame-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** For the empty page into which an HTML file is put to be seen: its own styles and pictures, no script and no network. */
const FRAME_POLICY = [
  "sandbox allow-same-origin",
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "font-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
].join("; ");

/** A file of the built window, for a browser or for Electron. */
export async function pageFile(pathname: string, connectTo = "'none'"): Promise<Response> {
  const path = pathname === "/" ? "/index.html" : pathname;
  const body = FILE_PATH.test(path) ? await readFile(packagePath("dist/ui", path)).catch(() => undefined) : undefined;
  if (!body && pathname === "/") return new Response("The window is not built. Run: npm run build", { status: 503 });
  if (!body) return new Response("Not found.", { status: 404 });
  const headers = {
    "content-type": getMimeType(path) ?? "application/octet-stream",
    "content-security-policy": path === "/frame.html" ? FRAME_POLICY : policy(connectTo),
    "x-dns-prefetch-control": "off",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
  };
  return new Response(new Uint8Array(body), { headers });
}
