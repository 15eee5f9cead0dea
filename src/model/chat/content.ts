// A reply's `content` may hold the model's thinking too: in tags before the answer, or as parts of a list.
import { type Fields, fieldsOf, listOf, textOf } from "../../system/index.ts";
import type { OnDelta, WireMessage } from "../wire.ts";

/** `form` is the tag that opened it, or `parts`. */
export type Thinking = { text: string; form: string };

export type ContentReader = {
  /** Takes a delta's content, and returns how many characters it held. */
  add(content: unknown): number;
  end(): { text: string; thinking?: Thinking };
};

const PARTS = "parts";

const CLOSING_TAGS: Record<string, string> = {
  "<think>": "</think>",
  "<thinking>": "</thinking>",
  "<thought>": "</thought>",
  "<seed:think>": "</seed:think>",
  "[THINK]": "[/THINK]",
  "◁think▷": "◁/think▷",
};
const OPENING_TAGS = Object.keys(CLOSING_TAGS);

/** Some chat templates write the opening tag themselves, so the reply has only the closing one, on a line of its own. */
const LONE_CLOSING_TAG = /\n<\/think>[ \t]*(\n\s*|$)/;

/** Only a tag that opens the reply starts thinking. Further on, the answer merely mentions it. */
export function contentReader(onDelta: OnDelta): ContentReader {
  const said = { text: "", reasoning: "" };
  let place: "start" | "thinking" | "gap" | "answer" = "start";
  let form = "";
  /** What may yet turn out to be a tag. */
  let held = "";

  function say(kind: keyof typeof said, text: string): number {
    said[kind] += text;
    if (text) onDelta(kind, text);
    return text.length;
  }

  function readStart(text: string): void {
    const opening = text.trimStart();
    const tag = OPENING_TAGS.find((candidate) => opening.startsWith(candidate));
    if (tag) {
      [place, form] = ["thinking", tag];
      readThinking(opening.slice(tag.length));
    } else if (OPENING_TAGS.some((candidate) => candidate.startsWith(opening))) {
      held = text;
    } else {
      place = "answer";
      say("text", text);
    }
  }

  function readThinking(text: string): void {
    const closing = CLOSING_TAGS[form] ?? "";
    const end = text.indexOf(closing);
    if (end >= 0) {
      say("reasoning", text.slice(0, end));
      place = "gap";
      readGap(text.slice(end + closing.length));
      return;
    }
    const tail = text.slice(Math.max(0, text.lastIndexOf(closing.charAt(0))));
    if (closing.startsWith(tail)) held = tail;
    say("reasoning", text.slice(0, text.length - held.length));
  }

  function readGap(text: string): void {
    if (say("text", text.trimStart()) > 0) place = "answer";
  }

  function addText(piece: string): number {
    const text = held + piece;
    held = "";
    if (place === "answer") say("text", text);
    else ({ start: readStart, thinking: readThinking, gap: readGap })[place](text);
    return piece.length;
  }

  function addPart(part: unknown): number {
    const { type, thinking } = fieldsOf(part);
    if (type !== "thinking" && type !== "reasoning") return addText(wordsOf(part));
    form ||= PARTS;
    return say("reasoning", wordsOf(thinking ?? part));
  }

  return {
    add: (content) => [content].flat().reduce((count: number, part) => count + addPart(part), 0),
    end() {
      say(place === "thinking" ? "reasoning" : "text", held);
      held = "";
      const [text, thought] = [said.text.toWellFormed(), said.reasoning.toWellFormed()];
      if (!form) return splitAtLoneTag(text);
      return { text, thinking: thought.trim() ? { text: thought, form } : undefined };
    },
  };
}

function wordsOf(part: unknown): string {
  if (Array.isArray(part)) return listOf(part).map(wordsOf).join("");
  return textOf(part) || textOf(fieldsOf(part).text) || textOf(fieldsOf(part).refusal);
}

function splitAtLoneTag(text: string): ReturnType<ContentReader["end"]> {
  const found = LONE_CLOSING_TAG.exec(text);
  const before = text.slice(0, found?.index);
  const isMention = before.includes("<think>") || before.split(/```|~~~/).length % 2 === 0;
  if (!found || isMention) return { text };
  return { text: text.slice(found.index + found[0].length), thinking: { text: before, form: "<think>" } };
}

/**
 * Puts a reply's thinking back into its content, in the form that it came in. MiniMax and Mistral want it there, and
 * Groq and Mistral refuse a field for it.
 */
export function withThinking(message: Fields, blocks: WireMessage["blocks"]): Fields {
  if (message.reasoning_form === undefined) return message;
  const { reasoning_form, reasoning_text: _, ...fields } = message;
  const thinking = blocks.find((block) => block.type === "reasoning")?.text ?? "";
  const [form, text] = [textOf(reasoning_form), textOf(fields.content)];
  if (form !== PARTS) return { ...fields, content: `${form}${thinking}${CLOSING_TAGS[form]}\n\n${text}` };
  const thought = { type: "thinking", thinking: [{ type: "text", text: thinking }] };
  return { ...fields, content: text ? [thought, { type: "text", text }] : [thought] };
}
