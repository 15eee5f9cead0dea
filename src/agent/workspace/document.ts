import { extname } from "node:path";

const KINDS = ["pdf", "docx", "xlsx"] as const;

export type DocumentKind = (typeof KINDS)[number];

export function documentKind(path: string): DocumentKind | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return KINDS.find((kind) => kind === extension);
}
