import { hash } from "node:crypto";

export function sha256(data: string | Buffer): string {
  return hash("sha256", data);
}
