import * as z from "zod";
import { maskAnywhere } from "../../policy/index.ts";
import { inLanguage, t } from "../../protocol/index.ts";
import { startOf } from "../../session/index.ts";
import { parseJson } from "../../system/index.ts";
import type { Card, Outgoing } from "../contract.ts";

/** Well inside the 30 KB of a post or a card, at four bytes a character. */
const LONGEST_TEXT = 6000;
const LONGEST_NOTE = 200;

const element = z.object({
  tag: z.string(),
  text: z.string().optional(),
  href: z.string().optional(),
  user_id: z.string().optional(),
});
const post = z.object({ title: z.string().nullish(), content: z.array(z.array(element)) });
const localized = z.record(z.string(), post).transform((posts) => Object.values(posts)[0]);

/** The words of a text or a post, with its mentions still as `@_user_1`. Undefined for any other message. */
export function messageText(type: string, content: string): string | undefined {
  if (type === "text") return z.object({ text: z.string() }).safeParse(parseJson(content)).data?.text;
  const body = type === "post" ? post.or(localized).safeParse(parseJson(content)).data : undefined;
  const paragraphs = body?.content.map((paragraph) => paragraph.map(elementText).join(""));
  return paragraphs && [body?.title ?? "", ...paragraphs].join("\n").trim();
}

function elementText({ tag, text, href, user_id }: z.infer<typeof element>): string {
  if (tag === "at") return user_id ?? "";
  if (tag === "a" && href !== text) return `${text} (${href})`;
  return text ?? `[${tag}, not shown]`;
}

/** Text only ever goes in elements that Lark does not parse. Its mentions are also broken, in case one is parsed. */
export function sanitized(text: string, longest = LONGEST_TEXT, rest = "…"): string {
  const masked = maskAnywhere(text);
  return (masked.length > longest ? startOf(masked, longest) + rest : masked)
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (character) => (character === "\r" ? "" : "\uFFFD"))
    .replace(/<(?=\s*\/?\s*(at|person)\b)/gi, "＜")
    .replace(/@(?=_all|_user_)/g, "＠");
}

/** A reply keeps the language that it was made in, so that it reads back the same. */
export function replyText({ text, note, language = "en" }: Outgoing, longest?: number): string {
  const words = sanitized(text, longest, `\n${inLanguage(t("lark.rest"), language)}`);
  return note ? `${words}\n\n${sanitized(note, LONGEST_NOTE)}` : words;
}

export function postOf(text: string): string {
  return JSON.stringify({ zh_cn: { content: [[{ tag: "text", text }]] } });
}

export function cardOf({ key, title, text, choices }: Card): object {
  const plain = (content: string, longest?: number): object => ({
    tag: "plain_text",
    content: sanitized(content, longest),
  });
  const buttons = choices.map((label, choice) => ({
    tag: "button",
    text: plain(label, 100),
    behaviors: [{ type: "callback", value: { card: key, choice } }],
  }));
  return {
    schema: "2.0",
    config: { update_multi: true, enable_forward: false },
    header: { title: plain(title, 100) },
    body: { elements: [{ tag: "div", text: plain(text) }, ...buttons] },
  };
}

/** What is read back is never byte for byte what was sent: links are rewritten, and spacing changes. */
export function readsAs(readBack: string, sent: string): boolean {
  const folded = (text: string): string => text.replace(/https?:\/\/[!-~]+|[^\p{L}\p{N}]/gu, "");
  return folded(readBack) === folded(sent);
}

/** Lets a reply be recognised where nothing else ties it to its event. */
export function signed(text: string, key: string): string {
  return `${text}\n(ref ${key.slice(0, 8)})`;
}
