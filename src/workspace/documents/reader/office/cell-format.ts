import { format, getFormatDateInfo, isDateFormat } from "numfmt";

const DAYS_FROM_1900_TO_1904 = 1462;
const DATE = "yyyy-mm-dd";

/** The formats that a file names by number alone. Dates that follow the reader's region are given as ISO. */
const BUILT_IN: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  22: `${DATE} hh:mm`,
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
  ...each([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
  ...each([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
  ...each([14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58], DATE),
  ...each([21, 32, 33, 34, 35, 55, 56], "h:mm:ss"),
};

function each(ids: number[], pattern: string): Record<number, string> {
  return Object.fromEntries(ids.map((id) => [id, pattern]));
}

export function builtInFormat(id: number): string | undefined {
  return BUILT_IN[id];
}

/** `exact` is the value, where the format rounds it, hides it, or leaves a date in doubt. */
export type Formatted = { shown: string; exact?: string };

export function formatNumber(stored: string, pattern = "General", from1904 = false): Formatted {
  const value = Number(stored);
  // Excel shows 15 digits, which hides binary noise. A long whole number is an id, and keeps them all.
  const plain = /^-?\d+$/.test(stored) || Number.isNaN(value) ? stored : String(Number(value.toPrecision(15)));
  if (/^(general|@)$/i.test(pattern) || Number.isNaN(value)) return { shown: plain };
  try {
    if (isDateFormat(pattern)) return formatDate(value, pattern, from1904);
    const shown = format(pattern, value).trim();
    const digits = (text: string): string =>
      text
        .replace(/e.\d+$/i, "")
        .replace(/\D/g, "")
        .replace(/^0+|0+$/g, "");
    const losesSign = value < 0 && !/[-(]/.test(shown);
    return digits(shown) === digits(plain) && !losesSign ? { shown } : { shown, exact: plain };
  } catch {
    return { shown: plain, exact: `in the format ${pattern}` };
  }
}

function formatDate(value: number, pattern: string, from1904: boolean): Formatted {
  const { year, month, day } = getFormatDateInfo(pattern);
  if (!year && !month && !day) return { shown: format(pattern, value).trim() };
  const serial = from1904 ? value + DAYS_FROM_1900_TO_1904 : value;
  const shown = format(pattern, serial).trim();
  const hidesTime = value % 1 !== 0 && !/h/i.test(pattern);
  if (day && /^\d{4}/.test(shown) && !hidesTime) return { shown };
  return { shown, exact: format(value % 1 === 0 ? DATE : `${DATE} hh:mm:ss`, serial) };
}
