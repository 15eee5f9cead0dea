import type { Message, ToolCall } from "../../protocol/index.ts";
import { callIdOf, callsOf } from "../../protocol/index.ts";

/** Starts each result's address in what `web_search` returns. No title or snippet can start a line. */
export const RESULT_URL = "URL: ";

const LINK = /(?=(https?:\/\/[^\s<>"`]{1,4000}))/gi;
/** People leave the scheme out. */
const BARE_LINK = /(?<![\w./@-])(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?:\/[^\s<>"`]{0,4000})?/gi;
/** Where prose may have taken over: a bracket, a quote, full-width punctuation, or the first word in another script. */
const POSSIBLE_END = /[)\]'|\u3000-\u303f\uff00-\uff65]|(?<=[!-~])[^!-~]|$/g;
const MAX_ENDS = 8;

/**
 * Whether someone other than the model supplied this address: the person, a search, or a page.
 * An address that the model composed can carry what it has read, and stays its own if a page repeats it.
 */
export function isSupplied(url: URL, history: Iterable<Message>): boolean {
  let calls: ToolCall[] = [];
  let composed = false;
  for (const message of history) {
    if (message.role === "user") {
      // A goal's prompt quotes the output of its check, which the model's own code may have printed.
      if (message.author === "person" && message.origin !== "goal" && personNames(message.content, url)) return true;
    } else if (message.role === "assistant") {
      calls = callsOf(message);
      composed ||= calls.some((call) => links(call.arguments.replaceAll("\\/", "/").replaceAll("\\", " "), url));
    } else if (!message.is_error) {
      const tool = calls.find(({ id }) => id === callIdOf(message))?.name;
      if (tool === "web_search" && lists(message.content, url)) return true;
      if (tool === "web_fetch" && wasReadFrom(message.content, url)) return true;
      if (tool === "web_fetch" && !composed && links(message.content, url)) return true;
    }
  }
  return false;
}

function lists(results: string, url: URL): boolean {
  return results.split("\n").some((line) => line.startsWith(RESULT_URL) && isSame(line.slice(RESULT_URL.length), url));
}

/** Its server has seen this address already, so asking for it again tells it nothing. */
function wasReadFrom(page: string, url: URL): boolean {
  return page.startsWith(`${RESULT_URL}${url.href}\n`);
}

function personNames(text: string, url: URL): boolean {
  const bare = [...text.matchAll(BARE_LINK)].map(([link]) => `${url.protocol}//${link}`);
  return [...linksIn(text), ...bare].some((link) => canBe(link, url));
}

function links(text: string, url: URL): boolean {
  return linksIn(text).some((link) => canBe(link, url));
}

function linksIn(text: string): string[] {
  return [...text.matchAll(LINK)].map(([, link = ""]) => link);
}

/** Text does not mark where a link ends, so each likely end is tried. */
function canBe(link: string, url: URL): boolean {
  const ends = [...link.matchAll(POSSIBLE_END)].slice(0, MAX_ENDS);
  return ends.some(({ index }) => {
    const start = link.slice(0, index);
    return isSame(start, url) || isSame(start.replace(/[.,;:!?*]{1,4}$/, ""), url);
  });
}

function isSame(link: string, url: URL): boolean {
  const [address = ""] = link.split("#");
  return URL.canParse(address) && new URL(address).href === url.href;
}
