import * as z from "zod";
import { session, takes } from "./method.ts";

/** `sheet` counts from 0, and the row `from` from 1. Empty rows are neither given nor counted. */
export type SheetRange = { sheet?: number; from?: number; count: number };

export type SheetCells = {
  sheets: { name: string; hidden: boolean }[];
  rows: { number: number; hidden: boolean; cells: string[]; formulas?: string[] }[];
  more: boolean;
};

/** Where a session's files are. With `put_away` it works in a copy that is not on disk now, so the folder is shown. */
export type FilesPlace = "workspace" | "copy" | "put_away";

/** Folders come first. `more` counts the entries that were left out. */
export type FileListing = { place: FilesPlace; entries: { name: string; isFolder: boolean }[]; more: number };

/** `path` is relative inside the workspace and absolute outside it. `version` changes whenever the file does. */
export type FileInfo = { path: string; size: number; version: string; canOpen: boolean };

/** A docx as elements to draw. Colours are six hex digits, and sizes are in points. */
export type DocxNode =
  | string
  /** What cannot be drawn, or is not the document's own text, in the reader's notation. */
  | { note: string }
  | { picture: string; alt: string; width?: number }
  | DocxElement;

export type DocxElement = {
  tag:
    | "p"
    | `h${number}`
    | "table"
    | "tr"
    | "td"
    | "header"
    | "footer"
    | "aside"
    | "hr"
    | "span"
    | "ins"
    | "del"
    | "sup"
    | "sub"
    | "u"
    | "s"
    | "mark"
    | "strong"
    | "em"
    | "code"
    | "a";
  children: DocxNode[];
  look?: { size?: number; color?: string; fill?: string; align?: "center" | "right"; indent?: number };
  /** A list item's number or bullet. */
  label?: string;
  href?: string;
  /** A link's address, or who made a tracked change. */
  title?: string;
  colSpan?: number;
  rowSpan?: number;
};

export type FilePreview =
  /** `isStart` says that the file goes on. A `document` is in the reader's notation, which is not quite Markdown. */
  | { kind: "text" | "markdown" | "html" | "document"; text: string; isStart?: boolean }
  | { kind: "docx"; blocks: DocxNode[]; isStart?: boolean }
  /** `url` holds the picture itself. */
  | { kind: "image"; url: string }
  | { kind: "page"; url: string; text: string; pages: number }
  | ({ kind: "sheet" } & SheetCells);

/** Which part of a file: a PDF's `page`, or the rows of a `sheet` from the one numbered `from`. With `source`, its text. */
export type PreviewPart = { page?: number; sheet?: number; from?: number; source?: boolean };

export const PREVIEW_ROWS = 100;

/** Relative to the workspace, or absolute. Only the session's own folders and attached files can be reached. */
const path = z.string().max(4096);

export const fileMethods = {
  "files/list": takes({ session, path }).gives<FileListing>(),
  /** The files whose paths best match, best first. */
  "files/search": takes({ session, query: z.string() }).gives<string[]>(),
  "files/info": takes({ session, path }).gives<FileInfo>(),
  /** `version` only tells a cache that the file is another now. */
  "files/preview": takes({
    session,
    path,
    version: z.string().optional(),
    page: z.int().min(1).optional(),
    sheet: z.int().min(0).optional(),
    from: z.int().min(1).optional(),
    source: z.boolean().optional(),
  }).gives<FilePreview>(),
  /** Hands the file to the system's program for it. Refused for anything that could then run. */
  "files/open": takes({ session, path }).gives(),
  /** Shows it in the system's file manager. */
  "files/reveal": takes({ session, path }).gives(),
};
