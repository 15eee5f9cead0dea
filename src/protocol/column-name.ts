// Apart from the methods, so that reading a sheet does not load their schemas.

/** A, B, … Z, AA, from 0. */
export function columnName(index: number): string {
  return index < 0 ? "" : columnName(Math.floor(index / 26) - 1) + String.fromCharCode(65 + (index % 26));
}
