import type { DocxNode, FailureReport, SheetCells, SheetRange } from "../../../protocol/index.ts";

export type DocumentKind = "pdf" | "docx" | "xlsx" | "pptx";

export type Job =
  /** Reading stops once there are more than `enough` characters. */
  | { kind: DocumentKind; bytes: Uint8Array; enough?: number }
  /** In a preview, a page past the end gives the last one, and a picture is quick rather than small. */
  | { kind: "pdf"; bytes: Uint8Array; pictures: number[]; isPreview?: boolean }
  | { kind: "writer"; task: string; input: unknown }
  | { kind: "xlsx"; bytes: Uint8Array; range: SheetRange }
  /** As elements to draw, with about so many characters at most. */
  | { kind: "docx"; bytes: Uint8Array; drawn: number }
  | { kind: "image"; bytes: Uint8Array }
  | { kind: "html"; html: string; url: string }
  /** Only loads the libraries for a kind, so that the next job need not wait for them. */
  | { kind: "load"; of: DocumentKind };

/** `isStart` says that the text goes on. `pages` is how many a PDF has. */
export type Converted = {
  text: string;
  isStart?: boolean;
  images?: Uint8Array[];
  pages?: number;
  cells?: SheetCells;
  blocks?: DocxNode[];
  output?: unknown;
};

/** A failure's message completes a sentence about the document, for a model. Its `i18n` is for a person. */
export type Answer = Converted | FailureReport;

/** Follows the heading of a PDF's page. */
export const SCANNED_PAGE = "[Little or no text: blank, or a picture]";

/** Ends the text of a document that is over the limit. */
export const CUT_SHORT = "[The rest is left out: the document holds over 30 million characters.]";
export const MAX_TEXT_CHARS = 30_000_000;
