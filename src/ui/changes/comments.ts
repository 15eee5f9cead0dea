import { useMemo } from "react";
import { commentsKey, type LineSpan } from "../../protocol/index.ts";
import { draftOf } from "../composer/drafts.ts";
import { SIGNS } from "../kit/Diff.tsx";
import type { DiffLine } from "../kit/patch.ts";
import { useStore } from "../store.ts";
import { commentText } from "./comment-strings.ts";

// Comments on lines, until they are sent. Their owner is a session or a goal, and they are saved as one of its drafts.

export type Comment = {
  id: string;
  path: string;
  /** In the new file or, if the lines were all `removed`, in the old. */
  lines: LineSpan;
  removed: boolean;
  document?: boolean;
  quote: string[];
  /** The last of its lines, by which it is found again, and how many they are. */
  anchor: { number: number; removed: boolean; start: string; count: number };
  text: string;
};

export type Commented = { path: string; document?: boolean; secret?: boolean };

const QUOTED_LINES = 12;
const QUOTED_CHARS = 400;

function parse(saved: string): Comment[] {
  try {
    return JSON.parse(saved);
  } catch {
    return [];
  }
}

export function useComments(owner: string): Comment[] {
  const saved = useStore(draftOf(commentsKey(owner)));
  return useMemo(() => parse(saved), [saved]);
}

export function changeComments(owner: string, change: (comments: Comment[]) => Comment[]): void {
  draftOf(commentsKey(owner)).update((saved) => {
    const comments = change(parse(saved));
    return comments.length > 0 ? JSON.stringify(comments) : "";
  });
}

export function isWritten({ text }: Comment): boolean {
  return text.trim() !== "";
}

/** Nothing of a secret file's text is kept, or quoted to the model. */
export function newComment({ path, document, secret }: Commented, picked: DiffLine[]): Comment {
  const present = picked.filter(({ next }) => next);
  const numbers = (present.length > 0 ? present : picked).map(numberOf);
  const last = picked.at(-1) as DiffLine;
  const quote = picked.slice(0, QUOTED_LINES).map(({ kind, text }) => {
    const words = text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text;
    return `${SIGNS[kind] || " "} ${words}`;
  });
  return {
    id: crypto.randomUUID(),
    path,
    lines: [numbers[0] ?? 0, numbers.at(-1) ?? 0],
    removed: present.length === 0,
    document,
    quote: secret ? [] : picked.length > QUOTED_LINES ? [...quote, "…"] : quote,
    anchor: { number: numberOf(last), removed: !last.next, start: secret ? "" : startOf(last), count: picked.length },
    text: "",
  };
}

function numberOf({ next, old }: DiffLine): number {
  return next ?? old ?? 0;
}

function startOf({ text }: DiffLine): string {
  return text.slice(0, QUOTED_CHARS);
}

/** The line that a comment comes under: the nearest that still has its words or, if it had none, its number. */
export function lineOf({ anchor }: Comment, lines: DiffLine[]): DiffLine | undefined {
  const distance = (line: DiffLine): number => Math.abs(numberOf(line) - anchor.number);
  return lines
    .filter(
      (line) => !line.next === anchor.removed && (anchor.start ? startOf(line) === anchor.start : distance(line) === 0),
    )
    .sort((a, b) => distance(a) - distance(b))[0];
}

export function placeOf({ lines, removed, document }: Comment): string {
  const place = commentText[removed ? "removedLines" : "lines"](...lines);
  return document ? commentText.ofDocument(place) : place;
}

/** All the comments as one message, each with its place and its lines, in the order of the files. */
function messageOf(comments: Comment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.lines[0] - b.lines[0])
    .map((comment) => {
      const { path, quote, text } = comment;
      return [commentText.heading(path, placeOf(comment)), ...quote.map((line) => `> ${line}`), text.trim()].join("\n");
    });
  return [commentText.opening, ...parts].join("\n\n");
}

/** Takes the comments out only once `send` has succeeded, and not given false. Any that were changed meanwhile stay. */
export async function sendComments(
  owner: string,
  comments: Comment[],
  send: (message: string) => Promise<unknown>,
): Promise<void> {
  if ((await send(messageOf(comments))) === false) return;
  const isSent = ({ id, text }: Comment): boolean => comments.some((sent) => sent.id === id && sent.text === text);
  changeComments(owner, (all) => all.filter((comment) => isWritten(comment) && !isSent(comment)));
}
