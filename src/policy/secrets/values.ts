/** A secret value, and the name that its mask shows. `lead` is the text before it, where that is not its name. */
export type Secret = { name: string; value: string; lead?: string };

/** Where a secret lies in a text. */
export type Span = { start: number; end: number; name: string };

const MIN_CHARS = 8;
const MIN_RANDOM_CHARS = 16;

/** These are matched against a name's words in lower case, joined by `_`. */
const PASSWORD_NAME =
  /(password|passwd|passphrase|secret|token|(api|access|secret|private|master|encryption|signing)_?key|(?<!by|com)pass|_pwd|_pw)\d*(_|$)/;
const SECRET_NAME =
  /(keys?|secrets|passwords|credentials?|salt|auth|authorization|(^|_)pat|private|dsn|webhook|cookie)\d*(_|$)/;
const PUBLIC_NAME = /public|publishable|^git_config_key/;
/** A name such as TOKEN_URL speaks of a secret without holding one. */
const HARMLESS_NAME = new RegExp(
  `(^|_)(${oneOf(`url uri endpoint host hostname server domain port path file dir name namespace user username email id
  arn type kind version header prefix ttl expiry expires in timeout lifetime ms seconds minutes days length limit size
  min max count budget mode method provider algorithm enabled required region env scope scopes issuer audience database
  description sha commit hash model tag bucket zone date revision`)})$`,
);

const STOCK_WORDS = new RegExp(
  `^(?:${oneOf(`password passwd pass pwd pw secret token key api auth access jwt admin root user name default dev development
  test testing local prod production my app db database super very top not so a the is some new old change me it this
  postgres postgresql mysql mongo redis rabbitmq minio guest foo bar baz abc qwerty demo sk`)}|0|1|12|123|1234|12345|123456|[\\s_.!-])+$`,
  "i",
);
const PLACEHOLDER =
  /example|placeholder|redacted|change[_-]?(me|this)|replace[_-]?(me|with)|(^|[^a-z])(your|dummy)[_ -]|x{6}|0{12}|\*{3}|\.{3}|…|^\$[a-z_]+$|^[[<{#$].*[\]>})]$/i;
/** What a program fills in later: `${NAME}`, `$NAME`, `{{ name }}`, `<name>`, `%s`. */
const REFERENCE = /^(\$[A-Z_]+|\$\d|%\w+%|%s|<[\w -]+>|#?\{+[\w .|-]*\}+|\[\]|\$\{.*\}|\$\(.*\))$/;
const SWITCH = /^(true|false|yes|no|on|off|none|null|nil|undefined|[01])$/i;
const PATH = /^(~|\.{1,2}|[A-Z]:|\/[\w.-]+)[\\/][\w .@\\/-]*$|^[\w./-]+\.(json|pem|key|txt|ya?ml|p12|crt)$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const WEB_ADDRESS = /^[a-z][\w+.-]*:\/\/(?:([\w-]+)@)?[^/?]*/i;
/** One part of a name: a word with a number or two, or a size or version such as `4o`, `8x7B` or `18T10`. */
const PLAIN_PART =
  /^(?:(?:[A-Z]?[a-z]+|[A-Z]+|(?:[A-Z][a-z]{2,})+[A-Z]*)\d*|[a-zA-Z]?\d+(?:[a-zA-Z]\d+)?(?:[a-z]{1,5}|[A-Z])?)$/;
/** Licence keys and app passwords come in groups of one size. */
const GROUPED_KEY = /^(\w{4}(-\w{4}){3,}|\w{5}(-\w{5}){2,}|\w{6}(-\w{6}){2,})$/;
const COMMIT = /^[\da-f]{40}$/;
/** A password in a URL, or in a connection string such as `Server=db;Password=...`. */
const INNER_PASSWORD =
  /(:\/\/[^\s:/@]*:)([^\s/]{1,512})@|((?:[;?&] ?|-D[\w.]{0,80}|--)(?:password|pwd|\w{0,20}(?:account_?key|access_?key|api_?key|secret|token))=)([^\s;&"']+)/gi;

function oneOf(words: string): string {
  return words.split(/\s+/).join("|");
}

function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^a-z\d]+/gi, "_")
    .toLowerCase();
}

export function isHarmlessName(name: string): boolean {
  const words = wordsOf(name);
  if (PUBLIC_NAME.test(words)) return true;
  return HARMLESS_NAME.test(words) && !words.endsWith("webhook_url") && !words.endsWith("password_hash");
}

/** Whatever such a setting holds is a secret, even a plain word. */
export function isPasswordName(name: string): boolean {
  return PASSWORD_NAME.test(wordsOf(name)) && !isHarmlessName(name);
}

export function isSecretName(name: string): boolean {
  return isPasswordName(name) || (SECRET_NAME.test(wordsOf(name)) && !isHarmlessName(name));
}

/** Whether less than 60% of its letters and digits form words that can be spoken. */
export function looksRandom(text: string): boolean {
  const pieces = piecesOf(text);
  return pieces.filter(isWord).join("").length < 0.6 * pieces.join("").length;
}

/** Its words and numbers, as changes of letter case divide them. */
export function piecesOf(text: string): string[] {
  return text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
}

/**
 * Whether it is words and numbers joined by separators, as the names of models, regions, images and hosts are.
 * A short id among them, as in `assets-prod-3f2b8c1e`, does not make it a key.
 */
export function isCompound(text: string): boolean {
  const parts = text.split(/[-_./:]/);
  if (parts.length < 2 || isUuid(text) || GROUPED_KEY.test(text)) return false;
  const odd = parts.filter((part) => !isPlainPart(part)).join("").length;
  return odd < MIN_RANDOM_CHARS && 2 * odd <= parts.join("").length;
}

function isPlainPart(part: string): boolean {
  return part.length < MIN_RANDOM_CHARS && PLAIN_PART.test(part) && !/[^aeiouy\d]{6}/i.test(part);
}

function isWord(piece: string): boolean {
  return piece.length >= 3 && piece.length <= 16 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}/i.test(piece);
}

export function isUuid(text: string): boolean {
  return UUID.test(text);
}

/** What documentation and fixtures put where a secret would be. */
export function isPlaceholder(value: string): boolean {
  return (
    PLACEHOLDER.test(value) ||
    REFERENCE.test(value) ||
    value.includes("${") ||
    (value.length <= 24 && STOCK_WORDS.test(value))
  );
}

/** Whether the value may well turn up in text that has nothing to do with the secret. */
export function isOrdinary(value: string): boolean {
  if (value.length < MIN_CHARS || /^\d{1,9}$/.test(value)) return true;
  if (/^([A-Z]?[a-z]{1,13}|[A-Z]{1,13})$/.test(value) && !/[^aeiouy]{4}/i.test(value)) return true;
  return isPlaceholder(value) && !isRandomWord(value);
}

function isRandomWord(value: string): boolean {
  if (value.length < MIN_RANDOM_CHARS || !/^[\w+/-]+=*$/.test(value)) return false;
  return looksRandom(value) && !/x{6}|0{12}/i.test(value) && !isCompound(value);
}

export function isPath(value: string): boolean {
  return PATH.test(value) && !(/^[A-Za-z\d/]+$/.test(value) && isRandomWord(value));
}

/** The secrets in one variable or setting. `isSecret` says so of one whose own name does not. */
export function secretsOfSetting(name: string, whole: string, isSecret = false): Secret[] {
  const value = whole.trim().replace(/^(Bearer|Basic|Token) +/i, "");
  if (value === "" || SWITCH.test(value) || REFERENCE.test(value) || isPath(value)) return [];
  const inner = [...value.matchAll(INNER_PASSWORD)]
    .map((match) => ({ name, lead: match[1] ?? match[3], value: match[2] ?? match[4] ?? "" }))
    .filter((secret) => !REFERENCE.test(secret.value));
  if (WEB_ADDRESS.test(value))
    return isSecret || isSecretName(name) ? [...inner, ...randomInAddress(name, value)] : inner;
  if (!isSecret && !holdsSecret(name, value)) return inner;
  // A program may print one line of a key, or one field of a piece of JSON.
  const parts = /\n|^[[{]/.test(value) ? randomWords(name, value) : [];
  return [...inner, { name, value }, ...parts];
}

function holdsSecret(name: string, value: string): boolean {
  if (isPasswordName(name)) return true;
  // Such as CACHE_KEY=user_list.
  if (isSecretName(name)) return !isOrdinary(value) && (!/^[a-z_.:-]{1,19}$/i.test(value) || looksRandom(value));
  // Such as SECRET_ID, where the value is more telling than the name.
  const words = wordsOf(name);
  return PASSWORD_NAME.test(words) && !PUBLIC_NAME.test(words) && isRandomWord(value);
}

/** Some services put the key in their address, before or after the host. */
export function randomInAddress(name: string, value: string): Secret[] {
  const isAddress = WEB_ADDRESS.test(value) && !PUBLIC_NAME.test(wordsOf(name));
  return isAddress ? randomWords(name, value.replace(WEB_ADDRESS, "$1 ").replace(/[/=]/g, " ")) : [];
}

/** In a place that is meant for secrets, a long random word is one, whatever it is called. */
export function randomWords(name: string, text: string): Secret[] {
  return (text.replace(/\\n/g, " ").match(/[\w+/-]+=*/g) ?? [])
    .flatMap((word) => (/^\/|\/[a-z]{4,}\//.test(word) ? word.split("/") : word))
    .filter((word) => isRandomWord(word) && !isPlaceholder(word))
    .map((value) => ({ name, value }));
}

export function secretsOfVariables(variables: Record<string, string | undefined>): Secret[] {
  return Object.entries(variables).flatMap(([name, value = ""]) => [
    ...secretsOfSetting(name, value),
    // Build servers give addresses that name the commit.
    ...randomInAddress(name, value).filter((secret) => !COMMIT.test(secret.value)),
  ]);
}
