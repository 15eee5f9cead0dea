import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

export function sameSecret(given: string | undefined, secret: string): boolean {
  return timingSafeEqual(hash("sha256", given ?? "", "buffer"), hash("sha256", secret, "buffer"));
}

/** Any web page can reach loopback: by a name of its own that points here (Host), or from its own origin (Origin). */
export function isFromHere({ headers: { host = "", origin }, socket }: IncomingMessage): boolean {
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  return hosts.includes(host) && (origin === undefined || origin === `http://${host}`);
}
