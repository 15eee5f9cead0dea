import type { FailureReport } from "../../../protocol/index.ts";

export type DocumentKind = "pdf" | "docx" | "xlsx";

export type Job = { kind: DocumentKind; bytes: Uint8Array } | { kind: "html"; html: string; url: string };

/** The text, or a message that completes a sentence about the document. */
export type Answer = { text: string } | FailureReport;
