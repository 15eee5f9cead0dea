import {
  isCompound,
  isPasswordName,
  isPath,
  isPlaceholder,
  isSecretName,
  isUuid,
  looksRandom,
  piecesOf,
  randomInAddress,
  type Span,
} from "./values.ts";

const MIN_CHARS = 10;
const NAME_CHARS = 80;
/** The rest of a name, from a word that may make it a secret's. */
const NAME_END = /(?:pass|pw|secret|token|key|authorization|webhook|dsn|identified by)[\w.-]{0,60}/gi;
/** Names of pagination tokens, which look random but are not secret. */
const CURSOR_NAME = /page|next|continuation|cursor|sync/i;
/** These give a password too, though a variable of that name would not hold one. */
const KEYWORD = /^(pwd|identified by)$|authorization$/i;

const QUOTE = String.raw`\\?["'\x60]`;
const GAP = String.raw`[ \t]{0,80}`;
/** It may cross a line end, and the path and number that a search puts before the next line. */
const BREAK = String.raw`${GAP}(?:\r?\n(?:\S{0,200}\d[:-])?${GAP})?`;
/** What lies between a name and its value. */
const LINKS = [
  // password: string = "x"
  String.raw`: ?&?\w{1,20}\??${GAP}=${GAP}(?=${QUOTE})`,
  // password=x, "password": "x", $config['password'] => 'x', ${PASSWORD:-x}
  String.raw`(?:${QUOTE})?\]?${GAP}(?:=>|[:?]=|:-|[:=])${GAP}`,
  // <add key="password" value="x"/>, or a `name` and a `value` in YAML or JSON
  `(?:${QUOTE})?,?${BREAK}["']?value["']?${GAP}[:=]${GAP}`,
  // define('PASSWORD', 'x'), setPassword("x")
  String.raw`(?:${QUOTE}${GAP},|\()${BREAK}(?=${QUOTE})`,
  // <password>x</password>, <entry key="password">x</entry>, <key>password</key><string>x</string>
  String.raw`(?:</key|["']|(?: [\w:]{1,40}="[^"]{0,80}"){0,4})>${BREAK}(?:<(?:string|value)>|<!\[CDATA\[)?`,
  // ENV PASSWORD x, --password x
  String.raw`[ \t]${GAP}`,
];
const SCHEME = "(?:(?:Bearer|Basic|token) )?";
const QUOTED = String.raw`[@bru]?\\?(["'\x60])${SCHEME}((?:(?!\1)\S){${MIN_CHARS},512}?)\\?\1`;
/** The rest of the line may hold any punctuation but quotes, `=` and `\`, if it does not read as a call, a tag or further settings. */
const TO_LINE_END = String.raw`(?!\S{0,128}(?:[([].{0,128}[)\]]|<\/|\]\]>))([!#-&(-<>-[\]-_a-~]{${MIN_CHARS},128})(?<![,;()[\]{}>])$`;
const BARE_CHARACTER = String.raw`[\w!#$%&*+./:=?@^|~-]`;
/**
 * A bracket after it would make it code. It may begin with a quote that a cut has left open. It is captured in a
 * lookahead, so that a run that is too long is not tried again at each shorter length.
 */
const BARE = `["']?${SCHEME}(?=(${BARE_CHARACTER}{${MIN_CHARS},8192}))\\4(?!${BARE_CHARACTER}|[([])`;
const VALUE = new RegExp(`(?:${LINKS.join("|")})(?:${QUOTED}|${TO_LINE_END}|${BARE})`, "imy");
/** The other parameters of a URL's query. */
const REST_OF_QUERY = /&[\w.-]+=.*/;
/** Punctuation, and pairs of letters, that names seldom have. */
const UNLIKE_WORDS = /.[!#%@^]|q[^ul]|[jv][b-df-hj-np-tv-xz]|[b-df-hj-mp-tv-x][jqxz]/;
/** A run of capitals after a small letter, or a small letter by itself between capitals. */
const ODD_CAPITALS = /[a-z][A-Z]{2,}[a-z]|[A-Z]{2}[a-z][A-Z]/;
const CODE = [
  /^\$[a-z_]+\d*$/i, // a variable
  /^--[a-z-]+=/, // the next option
  /["'`].*["'`]/, // strings
  /\[.*(a-z|A-Z|0-9)|\(\?[:=!]|\\[a-z].*\\/, // a regular expression
  /%[sd].*%[sd]/, // a format
];
const MEMBERS = /^[$@!&*]*[a-z_$][\w$]*((\??\.|::|->)#?[a-z_$]+(\d+[a-z_]*)?)+$/i;
/** A token such as `hvs.` and 24 random characters has more pieces than `config.db.pwdV2` has. */
const MAX_MEMBER_PIECES = 8;
const VARIABLE = /^[a-z]+\d*(([A-Z]|_)[a-z]+\d*)+$/;

/** Finds random values that are given to a name such as `password`, in configuration, code, a header or a URL's query. */
export function findAssigned(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: nameEnd, index } of text.matchAll(NAME_END)) {
    VALUE.lastIndex = index + nameEnd.length;
    const match = VALUE.exec(text);
    if (!match) continue;
    const literal = match[2] ?? match[3] ?? match[4] ?? "";
    const start = match.index + match[0].lastIndexOf(literal);
    // As in `password = md5PwdHash` or `login(password=md5PwdHash)`.
    const inCode = !match[1] && (/[ \t]=>?[ \t]/.test(match[0]) || /[,)}]/.test(text[VALUE.lastIndex] ?? ""));
    if (inCode && VARIABLE.test(literal)) continue;
    const name = nameStart(text, index) + nameEnd;
    for (const secret of secretsIn(name, literal)) {
      const at = text.indexOf(secret, start);
      spans.push({ start: at, end: at + secret.length, name });
    }
  }
  return spans;
}

function nameStart(text: string, end: number): string {
  let start = end;
  while (end - start < NAME_CHARS && /[\w.-]/.test(text[start - 1] ?? "")) start--;
  return text.slice(start, end).replace(/^[.-]+/, "");
}

function secretsIn(name: string, literal: string): string[] {
  if (literal.includes("://"))
    return isSecretName(name) ? randomInAddress(name, literal).map(({ value }) => value) : [];
  const value = literal.replace(REST_OF_QUERY, "");
  if (!isGenerated(value) || CURSOR_NAME.test(name)) return [];
  return isPasswordName(name) || KEYWORD.test(name) ? [value] : [];
}

/** Whether it is a random string, rather than words, code, a name or an example. */
function isGenerated(value: string): boolean {
  if (value.length < MIN_CHARS || !/^[!-~]+$/.test(value) || !/[a-z]/i.test(value) || !isScrambled(value)) return false;
  if (isCompound(value) || isUuid(value) || isPlaceholder(value) || isPath(value)) return false;
  if (MEMBERS.test(value) && piecesOf(value).length <= MAX_MEMBER_PIECES) return false;
  return !CODE.some((pattern) => pattern.test(value));
}

/** A short password can often be spoken by chance. Its scattered digits and capitals still tell it from words. */
function isScrambled(value: string): boolean {
  const pieces = piecesOf(value);
  const meanLength = pieces.join("").length / pieces.length;
  const numbers = pieces.filter((piece) => /\d/.test(piece)).length;
  const signs = [numbers > 1, meanLength < 3, looksRandom(value), UNLIKE_WORDS.test(value), ODD_CAPITALS.test(value)];
  return signs.filter(Boolean).length >= (numbers === 0 ? 2 : 1);
}
