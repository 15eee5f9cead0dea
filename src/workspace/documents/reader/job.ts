import type { FailureReport } from "../../../protocol/index.ts";

export type DocumentKind = "pdf" | "docx" | "xlsx";

export type Job =
  | { kind: DocumentKind; bytes: Uint8Array }
  | { kind: "image"; bytes: Uint8Array }
  | { kind: "html"; html: string; url: string };

export type Converted = { text: string; images?: Uint8Array[] };

/** A failure's message completes a sentence about the document. */
export type Answer = Converted | FailureReport;
