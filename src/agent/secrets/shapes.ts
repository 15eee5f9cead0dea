import { findPrivateKeys } from "./private-keys.ts";
import { findTokens } from "./secretlint.ts";
import { isOrdinary, isPasswordName, isPlaceholder, isUuid, looksRandom, type Span } from "./values.ts";

/** Every token and key has such a run. Most text has few, so the rest is skipped. */
const LONG_RUN = /[\w+/-]{20}[\w+/-]*/g;
const URL_USER = /:\/\/([^\s:/@"'`<>]{0,256})(?::(?!\d+[?#,;])([^\s/\\"'`<>]{1,512}))?@([\w.-]*)/dg;
const EXAMPLE_HOST = /^[^.]*$|(^|\.)(example|test|invalid|localhost|host|domain|proxy|foo|bar)(\.|$)|^127\./i;
/** The text before a value, when that is the name of its setting. */
const ASSIGNED = /([\w-]+)\\?["']?[ \t]*[:=][ \t]*\\?["']?(?:(?:Bearer|Basic|token) )?$/i;
const NAME_CHARS = 80;
/** Names of pagination tokens, which look random but are not secret. */
const CURSOR_NAME = /page|next|continuation|cursor|sync/i;

/** Finds secrets that nobody has named, by how they look. */
export function findShapes(text: string): Span[] {
  const inUrls = text.includes("@") ? findInUrls(text) : [];
  const runs = [...text.matchAll(LONG_RUN)].filter(([run]) => /\d/.test(run) || looksRandom(run));
  if (runs.length === 0) return inUrls;
  const mayHoldToken = runs.some(([run]) => /[\w-]{20}/.test(run) && /[g-z]/i.test(run));
  const assigned = runs.flatMap(({ index }) => assignedAt(text, index));
  return [...(mayHoldToken ? findTokens(text) : []), ...findPrivateKeys(text), ...inUrls, ...assigned];
}

function findInUrls(text: string): Span[] {
  return [...text.matchAll(URL_USER)].flatMap(({ 1: user = "", 2: password, 3: host = "", indices }) => {
    const isToken = user.length >= 20 && looksRandom(user) && !isPlaceholder(user) && /^[\w-]+$/.test(user);
    const isPassword =
      password !== undefined && !isPlaceholder(password) && !(isOrdinary(password) && EXAMPLE_HOST.test(host));
    const ranges = [isToken && indices?.[1], isPassword && indices?.[2]];
    return ranges.flatMap((range) => (range ? [{ start: range[0], end: range[1], name: "URL_PASSWORD" }] : []));
  });
}

/** A long random value that is given to a name such as `api_key`, in a file, a header or a URL's query. */
function assignedAt(text: string, start: number): Span[] {
  if (!/[:="' \t]/.test(text[start - 1] ?? "")) return [];
  const before = text.slice(Math.max(0, start - NAME_CHARS), start);
  const name = /pass|pw|secret|token|key|authorization/i.test(before) ? ASSIGNED.exec(before)?.[1] : undefined;
  if (!name || CURSOR_NAME.test(name) || !(isPasswordName(name) || /authorization$/i.test(name))) return [];
  const whole = /[\w+/.~%-]+=*/y;
  whole.lastIndex = start;
  const value = whole.exec(text)?.[0] ?? "";
  const isCode = text[start + value.length] === "(" || !/\d/.test(value) || !looksRandom(value);
  return isCode || isUuid(value) || isPlaceholder(value) ? [] : [{ start, end: start + value.length, name }];
}
