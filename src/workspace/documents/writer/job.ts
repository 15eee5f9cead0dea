export type CellValue = string | number | boolean | null;
export type Cell = CellValue | { value?: CellValue; formula?: string; format?: string; bold?: boolean };

/** The first row is the header. `formats` has an Excel number format for each column. */
export type SheetInput = { name: string; rows: Cell[][]; formats?: (string | null)[] };

/** `images` has the bytes for each address in the Markdown. */
export type Draft =
  { kind: "pdf" | "docx"; markdown: string; images: Map<string, Uint8Array> } | { kind: "xlsx"; sheets: SheetInput[] };

/** `notes` are sentences about what came out otherwise than its writer may expect. */
export type Written = { bytes: Uint8Array; notes: string[] };

/** Each job's `input` and `output`. */
type Jobs = {
  write: { input: Draft; output: Written };
  /** The addresses of the images in some Markdown. */
  listImages: { input: string; output: string[] };
  /** A PDF of a docx or a workbook, in our own layout, that reaches at least to `page` if the document does. */
  layOut: { input: { kind: "docx" | "xlsx"; bytes: Uint8Array; page: number }; output: LaidOut };
};

/** `isStart` says that the document goes on after these pages. */
export type LaidOut = { bytes: Uint8Array; isStart: boolean };

export type Task = keyof Jobs;
export type InputOf<Name extends Task> = Jobs[Name]["input"];
export type OutputOf<Name extends Task> = Jobs[Name]["output"];
