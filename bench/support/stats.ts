/** The middle value, or NaN if there are none. */
export function median(values: readonly number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export function sum(values: readonly number[]) {
  return values.reduce((total, value) => total + value, 0);
}

/** The value that 95 in a hundred do not exceed, or NaN if there are none. */
export function p95(values: readonly number[]) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1] ?? Number.NaN;
}
