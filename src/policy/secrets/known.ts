import { isOrdinary, looksRandom, type Secret, type Span } from "./values.ts";

/**
 * When output is cut in the middle of a secret, this many of its first or last characters are enough to recognise it.
 */
const PIECE_CHARS = 8;
/** Between a name and its value, as in `A=b`, `"A": "b"`, `A => 'b'` and a table's columns. */
const ASSIGNS = String.raw`\\?["']?(?:[ \t]*(?:=>|[:=])[ \t]*|[ \t]{2,}|\t)`;
/** What ends a value that has no quotes. In code, more would follow. */
const ENDS = String.raw`(?=[ \t]*(?:$|\0|\\n)|[ \t]+[#;]|["'])`;

/** The first or the last characters of a value, which begin at `offset`. */
type Probe = { name: string; value: string; offset: number };

/**
 * Finds the values that are known to be secret. One that is an ordinary word counts only next to its setting's name.
 */
export class KnownSecrets {
  readonly #spellings = new Set<string>();
  /** By their characters, so that one pass over a text serves for any number of secrets. */
  readonly #probes = new Map<string, Probe[]>();
  #candidates: RegExp | undefined;
  readonly #inSettings = new Map<string, { name: string; value: string; pattern: RegExp }>();

  add(secrets: Secret[]): void {
    for (const secret of secrets) {
      const { name, value, lead } = secret;
      if (value === "" || this.#spellings.has(value)) continue;
      if (isOrdinary(value))
        this.#inSettings.set(`${name} ${lead} ${value}`, { name, value, pattern: settingOf(secret) });
      else for (const spelling of spellingsOf(value)) this.#addSpelling(name, spelling);
    }
  }

  find(text: string): Span[] {
    return [...this.#findAnywhere(text), ...this.#findInSettings(text)];
  }

  #addSpelling(name: string, value: string): void {
    if (this.#spellings.has(value)) return;
    this.#spellings.add(value);
    for (const offset of [0, value.length - PIECE_CHARS]) {
      const piece = value.slice(offset, offset + PIECE_CHARS);
      const probes = this.#probes.get(piece) ?? [];
      probes.push({ name, value, offset });
      this.#probes.set(piece, probes);
    }
    this.#candidates = undefined;
  }

  #findAnywhere(text: string): Span[] {
    const spans: Span[] = [];
    this.#candidates ??= lookalikesOf([...this.#probes.keys()]);
    const candidates = this.#candidates;
    candidates.lastIndex = 0;
    while (candidates.test(text)) {
      const at = candidates.lastIndex - PIECE_CHARS;
      let next = at + 1;
      for (const probe of this.#probes.get(text.slice(at, at + PIECE_CHARS)) ?? []) {
        const span = spanAt(text, at, probe);
        if (!span) continue;
        spans.push(span);
        next = Math.max(next, span.end + 1 - PIECE_CHARS);
      }
      candidates.lastIndex = next;
    }
    return spans;
  }

  #findInSettings(text: string): Span[] {
    const spans: Span[] = [];
    for (const { name, value, pattern } of this.#inSettings.values()) {
      if (!text.includes(value)) continue;
      for (const match of text.matchAll(pattern)) {
        const end = match.index + match[0].length;
        spans.push({ start: end - value.length, end, name });
      }
    }
    return spans;
  }
}

/** Matches up to the end of the value. */
function settingOf({ name, value, lead }: Secret): RegExp {
  const [key, word] = [literal(name), literal(value)];
  if (lead?.startsWith("://")) return new RegExp(`${literal(lead)}${word}(?=@)`, "g");
  // A line that holds nothing else, after whatever a search puts before it.
  if (lead !== undefined && !/\w/.test(lead))
    return new RegExp(`(?:^|\\S[:-])${literal(lead)}["']?${word}${ENDS}`, "gm");
  if (lead !== undefined) return new RegExp(`${literal(lead)}"?${word}(?![^\\s"';&])`, "g");
  const forms = [`${ASSIGNS}\\\\?["'\`]${word}(?=\\\\?["'\`])`, `${ASSIGNS}(?:Bearer )?${word}${ENDS}`];
  if (name === name.toUpperCase()) forms.push(`=${word}(?=[\\s;&])`);
  return new RegExp(`(?:(?<!\\w)|(?<=\\\\n))${key}(?:${forms.join("|")})`, "gm");
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The ways in which programs print a value: as it is, in JSON, in a URL, quoted for a shell, and in base64. */
function spellingsOf(value: string): string[] {
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
    value.replace(/%([2-7][\dA-F])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))),
    value.replace(/["$`\\]/g, "\\$&"),
    value.replace(/['\\]/g, "\\$&"),
    value.replaceAll("'", "'\\''"),
    Buffer.from(value).toString("base64").replace(/=+$/, ""),
  ].filter((spelling) => spelling.length >= PIECE_CHARS);
}

/**
 * Matches where each character is one that some piece has in that place. It skips most text at native speed, and
 * unlike a list of the pieces it stays small however many there are.
 */
function lookalikesOf(pieces: string[]): RegExp {
  const places = Array.from({ length: PIECE_CHARS }, (_, place) => {
    const codes = new Set(pieces.map((piece) => piece.charCodeAt(place)));
    return `[${[...codes].map((code) => `\\u${code.toString(16).padStart(4, "0")}`).join("")}]`;
  });
  return new RegExp(places.join(""), "g");
}

/** As much of the value as the text holds around `at`, if that is all of it or what a cut has left. */
function spanAt(text: string, at: number, { name, value, offset }: Probe): Span | undefined {
  const origin = at - offset;
  let [start, end] = [at, at];
  while (end < origin + value.length && text[end] === value[end - origin]) end++;
  if (end - at < PIECE_CHARS) return undefined;
  while (start > origin && text[start - 1] === value[start - 1 - origin]) start--;
  const isWhole = end - start === value.length;
  return isWhole || isPiece(text.slice(start, end), text[offset === 0 ? end : start - 1])
    ? { start, end, name }
    : undefined;
}

/** Many keys begin alike, as with `sk-proj-`, and a passphrase is made of words. Neither is a piece of a secret. */
function isPiece(part: string, neighbour = ""): boolean {
  return !/\w/.test(neighbour) && !/[_-]$/.test(part) && looksRandom(part) && !isOrdinary(part);
}
