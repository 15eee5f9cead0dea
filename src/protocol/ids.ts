/** The line that a ledger id names: 12 for `m12`. */
export function lineOf(id: string): number {
  return Number(id.slice(1));
}
