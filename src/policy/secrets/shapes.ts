import { findAssigned } from "./assigned.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findTokens } from "./secretlint.ts";
import { isCompound, isOrdinary, isPlaceholder, looksRandom, type Span } from "./values.ts";

/**
 * Every token and key has such a run. Most text has few, so the rest is skipped. V8 finds a class that is written out
 * 20 times four times as fast as one with `{20}`.
 */
const LONG_RUN = new RegExp(`${"[\\w+/-]".repeat(20)}+`, "g");
const URL_USER = /:\/\/([^\s:/@"'`<>]{0,256})(?::(?!\d+[?#,;])([^\s/\\"'`<>]{1,512}))?@([\w.-]*)/dg;
const EXAMPLE_HOST = /^[^.]*$|(^|\.)(example|test|invalid|localhost|host|domain|proxy|foo|bar)(\.|$)|^127\./i;

/** Finds secrets that nobody has named, by how they look. */
export function findShapes(text: string): Span[] {
  const placed = [...(text.includes("@") ? findInUrls(text) : []), ...findAssigned(text)];
  const runs = [...text.matchAll(LONG_RUN)].filter(([run]) => /\d/.test(run) || looksRandom(run));
  if (runs.length === 0) return placed;
  const mayHoldToken = runs.some(([run]) => /[\w-]{20}/.test(run) && /[g-z]/i.test(run) && !isCompound(run));
  return [...(mayHoldToken ? findTokens(text) : []), ...findPrivateKeys(text), ...placed];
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
