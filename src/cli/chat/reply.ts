import { Markdown, type MarkdownTheme, Marked, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { printable, styled } from "../terminal.ts";

/** A reply on its way. Each Markdown block is given out once, when the next one begins and it can change no more. */
export type Reply = {
  add(delta: string): void;
  takeSettled(width: number): string[];
  /** The last lines of the block that is still growing. */
  preview(width: number, height: number): string[];
  takeRest(width: number): string[];
};

/** Laying a longer block out for each frame would hold keys up, so its end is shown plain until it is whole. */
const LONGEST_PREVIEW = 4000;

const style =
  (name: Parameters<typeof styled>[0]) =>
  (text: string): string =>
    styled(name, text);

/** Without styles the marks stay, where the words would mean something else without them. */
const styleOrMark =
  (name: Parameters<typeof styled>[0], mark: string) =>
  (text: string): string =>
    styled(name, text) === text ? mark + text + mark : styled(name, text);

const THEME: MarkdownTheme = {
  heading: style("bold"),
  link: String,
  linkUrl: style("dim"),
  code: styleOrMark("cyan", "`"),
  codeBlock: style("cyan"),
  codeBlockBorder: style("dim"),
  codeBlockIndent: "",
  quote: String,
  quoteBorder: style("dim"),
  hr: style("dim"),
  listBullet: style("dim"),
  bold: style("bold"),
  italic: style("italic"),
  strikethrough: styleOrMark("strikethrough", "~~"),
  underline: style("underline"),
  // A link shows its address, and cannot hide one behind other words.
  resolveLink: () => undefined,
};

export function createReply(): Reply {
  const marked = new Marked();
  let tail = "";
  /** The length of the whole lines in which no settled block was found. */
  let searched = 0;

  function take(length: number, width: number): string[] {
    const lines = markdownLines(tail.slice(0, length), width);
    [tail, searched] = [tail.slice(length), 0];
    return lines;
  }

  return {
    add(delta) {
      tail += delta.replaceAll("\r", "");
    },
    takeSettled(width) {
      const whole = tail.lastIndexOf("\n") + 1;
      // The longer a block, the less often it is read again.
      if (whole <= searched * (searched > LONGEST_PREVIEW ? 1.1 : 1)) return [];
      searched = whole;
      const lines = tail.slice(0, whole);
      const last = marked.lexer(lines).findLast(({ type }) => type !== "space");
      const start = last ? lines.lastIndexOf(last.raw.trimEnd()) : 0;
      return start > 0 ? take(start, width) : [];
    },
    preview(width, height) {
      const lines =
        tail.length > LONGEST_PREVIEW
          ? [
              "",
              ...wrapTextWithAnsi(
                printable(tail.slice(tail.indexOf("\n", tail.length - LONGEST_PREVIEW) + 1).slice(-LONGEST_PREVIEW)),
                width,
              ),
            ]
          : markdownLines(tail, width);
      return height > 0 ? lines.slice(-height) : [];
    },
    takeRest: (width) => take(tail.length, width),
  };
}

/** With an empty line before it. */
function markdownLines(text: string, width: number): string[] {
  const source = printable(text).replace(/^\n+/, "").trimEnd();
  const options = { preserveOrderedListMarkers: true, renderLatex: false };
  const lines = new Markdown(source, 0, 0, THEME, undefined, options).render(width);
  return lines.length > 0 ? ["", ...lines.map((line) => line.trimEnd())] : [];
}
