const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const ORDINALS: Record<string, string> = { one: "st", two: "nd", few: "rd" };

/** By Word's names for them. */
const FORMATS: Record<string, (count: number) => string | undefined> = {
  none: () => "",
  decimalZero: (count) => String(count).padStart(2, "0"),
  lowerLetter: letters,
  upperLetter: (count) => letters(count).toUpperCase(),
  lowerRoman: roman,
  upperRoman: (count) => roman(count).toUpperCase(),
  ordinal: (count) => count + (ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(count)] ?? "th"),
  decimalEnclosedCircle: circled,
  decimalEnclosedCircleChinese: circled,
  chineseCounting: chinese,
  chineseCountingThousand: chinese,
  japaneseCounting: chinese,
  taiwaneseCounting: chinese,
  taiwaneseCountingThousand: chinese,
  chineseLegalSimplified: (count) => spelled(count, "零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
  ideographDigital: (count) => count.toLocaleString("zh-u-nu-hanidec", { useGrouping: false }),
  ideographTraditional: (count) => "甲乙丙丁戊己庚辛壬癸"[count - 1],
  ideographZodiac: (count) => "子丑寅卯辰巳午未申酉戌亥"[count - 1],
};

/** A list item's number. A format that is not known gives digits. */
export function numeral(count: number, format = "decimal"): string {
  return FORMATS[format]?.(count) ?? String(count);
}

/** After z come aa and bb. */
function letters(count: number): string {
  return String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
}

function roman(count: number): string {
  let left = count;
  return ROMAN.map(([sign, worth]) => {
    const times = Math.floor(left / worth);
    left %= worth;
    return sign.repeat(times);
  }).join("");
}

function circled(count: number): string | undefined {
  return count >= 1 && count <= 20 ? String.fromCharCode(0x245f + count) : undefined;
}

function chinese(count: number): string | undefined {
  return spelled(count, "零一二三四五六七八九", "十百千")?.replace(/^一十/, "十");
}

function spelled(count: number, digits: string, units: string): string | undefined {
  if (count < 1 || count > 9999) return undefined;
  const places = [...String(count)].map((digit, at, all) =>
    digit === "0" ? "零" : digits.charAt(Number(digit)) + units.charAt(all.length - at - 2),
  );
  return places.join("").replace(/零+$/, "").replace(/零+/g, "零");
}
