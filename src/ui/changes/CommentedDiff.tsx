import {
  type ComponentProps,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useMemo,
  useRef,
  useState,
} from "react";
import { DiffLines } from "../kit/Diff.tsx";
import { KEY_STEPS } from "../kit/keys.ts";
import { type DiffLine, linesOfPatch, type Span } from "../kit/patch.ts";
import { CommentBox } from "./CommentBox.tsx";
import { commentText } from "./comment-strings.ts";
import { type Commented, changeComments, isWritten, lineOf, newComment, placeOf, useComments } from "./comments.ts";

type CommentedDiffProps = Pick<ComponentProps<typeof DiffLines>, "split" | "faded" | "renderAction"> & {
  owner: string;
  file: Commented & { diff?: string; text?: string };
};

/** A diff in which a line's number begins a comment. The arrows go from line to line, and Shift takes in several. */
export function CommentedDiff({ owner, file, ...layout }: CommentedDiffProps): ReactNode {
  const { path, diff = "", text } = file;
  const box = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => linesOfPatch(diff, text), [diff, text]);
  const comments = useComments(owner).filter((comment) => comment.path === path);
  const [writing, setWriting] = useState<string>();
  const [range, setRange] = useState<Span>();
  const lastPicked = useRef<number>(undefined);

  const numbers = (): HTMLElement[] => [...(box.current?.querySelectorAll<HTMLElement>("[data-line]") ?? [])];
  const indexOf = (number: HTMLElement): number => Number(number.dataset.line);
  const between = ([from, to]: Span): DiffLine[] => lines.slice(Math.min(from, to), Math.max(from, to) + 1);

  function pick({ index }: DiffLine, { shiftKey }: MouseEvent): void {
    const from = range?.[1] === index ? range[0] : shiftKey ? (lastPicked.current ?? index) : index;
    const comment = newComment(file, between([from, index]));
    changeComments(owner, (all) => [...all.filter(isWritten), comment]);
    lastPicked.current = from;
    setRange(undefined);
    setWriting(comment.id);
  }

  function move(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    const from = event.target as HTMLElement;
    if (!step || from.closest(".comment")) return;
    event.preventDefault();
    const all = numbers().sort((a, b) => indexOf(a) - indexOf(b));
    const at = all.indexOf(from);
    // From a bar or the diff itself, the first step is to the line that follows.
    const following = all.find((each) => from.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING);
    const next = at < 0 ? (following ?? all.at(-1)) : all[Math.max(0, Math.min(all.length - 1, at + step))];
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
    setRange(next && at >= 0 && event.shiftKey ? [range?.[0] ?? indexOf(from), indexOf(next)] : undefined);
  }

  const notes = new Map<number, ReactNode[]>();
  const chosen = new Set(range && between(range).map(({ index }) => index));
  for (const comment of comments) {
    const index = lineOf(comment, lines)?.index;
    if (index === undefined) continue;
    for (let back = 0; back < comment.anchor.count; back++) chosen.add(index - back);
    const onLeave = (): void => {
      numbers()
        .find((each) => indexOf(each) === index)
        ?.focus();
    };
    const note = (
      <CommentBox
        key={comment.id}
        owner={owner}
        comment={comment}
        label={commentText.on(placeOf(comment))}
        takesFocus={comment.id === writing}
        onLeave={onLeave}
      />
    );
    notes.set(index, [...(notes.get(index) ?? []), note]);
  }

  function renderNumber(line: DiffLine, number = 0): ReactNode {
    const label = commentText.on(commentText[line.next ? "lines" : "removedLines"](number, number));
    return (
      <button
        type="button"
        className="diff-number"
        tabIndex={-1}
        data-line={line.index}
        aria-label={label}
        onClick={(event) => pick(line, event)}
      >
        {number}
      </button>
    );
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: it is no form
    <div
      ref={box}
      className="commented"
      role="group"
      aria-label={commentText.keys}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: one tab stop leads to all the lines
      tabIndex={0}
      onKeyDown={move}
      onBlur={({ target }) => target.closest(".comment") && setWriting(undefined)}
    >
      <DiffLines {...layout} {...{ lines, path, notes, chosen, renderNumber }} prose={file.document} />
    </div>
  );
}
