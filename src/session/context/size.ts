// A budget is in characters, and a model's window in tokens. A token is about three bytes of UTF-8 in any script, so
// Chinese text fills a window three times as fast as English.
import type { Piece } from "../../model/index.ts";

export const MIN_BUDGET = 1000;
const BYTES_A_TOKEN = 3;
const IMAGE_TOKENS = 2000;

/** Services refuse a request with many images, or with over 32 MB. */
const MOST_IMAGES = 20;
const MOST_IMAGE_BYTES = 20_000_000;

/** On the high side for English and for code. */
export function tokensOf(pieces: readonly Piece[]): number {
  return pieces.reduce(
    (sum, { bytes, images, imageBytes }) => sum + images * IMAGE_TOKENS + (bytes.length - imageBytes) / BYTES_A_TOKEN,
    0,
  );
}

/** `budget`, or less if so much of the text in this request would take more than `maxTokens`. */
export function fittedBudget(budget: number, pieces: readonly Piece[], chars: number, maxTokens?: number): number {
  if (maxTokens === undefined) return budget;
  const frame = tokensOf(pieces.slice(0, 1));
  const fitting = Math.floor(((maxTokens - frame) * chars) / Math.max(1, tokensOf(pieces) - frame));
  return Math.min(budget, Math.max(MIN_BUDGET, fitting));
}

export function hasTooManyImages(pieces: readonly Piece[]): boolean {
  const total = (field: "images" | "imageBytes"): number => pieces.reduce((sum, piece) => sum + piece[field], 0);
  return total("images") > MOST_IMAGES || total("imageBytes") > MOST_IMAGE_BYTES;
}
