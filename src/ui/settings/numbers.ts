/** A whole number above zero, however people type one: `100000`, `100,000`, `１００`. */
export function parseCount(typed: string): number | undefined {
  const digits = typed.normalize("NFKC").trim();
  if (!/^(\d+|\d{1,3}([, ]\d{3})+)$/.test(digits)) return undefined;
  const count = Number(digits.replace(/\D/g, ""));
  return count > 0 && Number.isSafeInteger(count) ? count : undefined;
}

/** Zero or more, with a point for decimals. */
export function parseAmount(typed: string): number | undefined {
  const digits = typed.normalize("NFKC").trim();
  return /^(\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : undefined;
}
