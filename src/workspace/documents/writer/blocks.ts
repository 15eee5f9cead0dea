// What a docx and a PDF are both made from, and the look that they share. Lengths are in points.

export type Span = {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  sup?: boolean;
  sub?: boolean;
  link?: string;
};

export type Align = "left" | "center" | "right";

export type Picture = { type: "png" | "jpg"; data: Buffer; width: number; height: number };

/** The first row is the header. */
export type Table = { type: "table"; rows: Block[][][] };

export type Block =
  | { type: "heading"; level: number; spans: Span[] }
  | { type: "paragraph"; spans: Span[]; align?: Align; indent?: number }
  /** Without `start` it has bullets. */
  | { type: "list"; start?: number; items: Block[][] }
  | { type: "quote"; blocks: Block[] }
  | { type: "code"; text: string }
  | { type: "image"; picture: Picture; alt: string }
  | { type: "rule" | "pageBreak" }
  | Table;

/** A4. */
export const PAGE = { width: 595.3, height: 841.9, margin: 64 };
export const TEXT_WIDTH = PAGE.width - 2 * PAGE.margin;
export const INDENT = 20;
export const CELL_PADDING = { x: 6, y: 4 };
export const SIZES = { body: 10.5, table: 9.5, code: 9, footer: 8.5 };
export const COLORS = {
  text: "1F2328",
  accent: "1F3A5F",
  link: "0B5CAD",
  quiet: "59636E",
  line: "D0D7DE",
  fill: "F1F4F8",
};

export function headingStyle(level: number): { size: number; before: number; after: number } {
  const size = [22, 15, 12.5][level - 1] ?? 11;
  return { size, before: level === 1 ? 12 : size, after: level === 1 ? 10 : 5 };
}

export function plainText(blocks: Block[]): string {
  return blocks.map((block) => ("spans" in block ? block.spans.map(({ text }) => text).join("") : "")).join("\n");
}

export function titleOf(blocks: Block[]): string {
  return plainText(blocks.filter(({ type }) => type === "heading").slice(0, 1));
}

/** As large as it is, up to the room that there is and most of a page's height. */
export function fitted({ width, height }: Picture, room: number): { width: number; height: number } {
  const scale = Math.min(1, room / width, (PAGE.height * 0.6) / height);
  return { width: width * scale, height: height * scale };
}

const WIDE = /[\u2e80-\ud7a3\uf900-\ufaff\ufe30-\uff60\uffe0-\uffe6]/g;

/** In Latin letters, of which a Chinese character takes two. */
export function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

const LETTER_WIDTH = 0.58;
const LONGEST_UNBROKEN = 20;
/** A column no wider than this is not wrapped. */
const SHORT_LINE = 14;
const SMALLEST_TABLE_TEXT = 6;

/** Shares out `room` as a browser does: each column gets its longest word, then more by its longest line. Crowded text shrinks. */
export function tableLayout({ rows }: Table, room: number): { widths: number[]; size: number; padding: number } {
  const columns = (rows[0] ?? []).map((_, column) => {
    let [least, most] = [2, 2];
    for (const cell of rows.map((row) => row[column] ?? [])) {
      const text = plainText(cell);
      for (const line of text.split("\n")) most = Math.max(most, widthOf(line));
      for (const word of text.replace(WIDE, " ").split(/\s/)) least = Math.max(least, word.length);
      if (cell.some(({ type }) => type === "image")) most = Math.max(most, 2 * LONGEST_UNBROKEN);
    }
    return {
      least: Math.min(Math.max(least, most <= SHORT_LINE ? most : SHORT_LINE / 2), LONGEST_UNBROKEN),
      most: Math.min(most, 80),
    };
  });
  const points = (letters: number): number => (letters + 0.5) * LETTER_WIDTH * SIZES.table + 2 * CELL_PADDING.x;
  const least = columns.reduce((sum, column) => sum + points(column.least), 0);
  const most = columns.reduce((sum, column) => sum + points(column.most), 0);
  const share = most <= room ? 1 : Math.max(0, (room - least) / (most - least || 1));
  const scale = room / (least + share * (most - least));
  const size = Math.max(SMALLEST_TABLE_TEXT, Math.floor(2 * SIZES.table * Math.min(1, scale + 1e-9)) / 2);
  return {
    widths: columns.map((column) => scale * points(column.least + share * (column.most - column.least))),
    size,
    padding: CELL_PADDING.x * Math.min(1, scale),
  };
}

/** Whether it surely takes a small part of a page, and so can be kept in one piece. */
export function isShortRow(row: Block[][], widths: number[], size: number): boolean {
  return row.every((cell, at) => {
    const perLine = Math.max(1, (widths[at] ?? 0) / size - 2);
    const lines = plainText(cell).split("\n");
    const count = lines.reduce((sum, line) => sum + Math.ceil((widthOf(line) + 1) / 1.5 / perLine), 0);
    return count <= 16 && cell.every(({ type }) => type === "paragraph");
  });
}

/** XML cannot hold these, and no font draws them. */
export function withoutControls(text: string): string {
  return text.replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "");
}
