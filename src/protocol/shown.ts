import type { ToolMessage } from "./records.ts";

/** In the result of a call that the person denied, this comes before their reason. */
export const THEY_SAID = "They said:";

/** The person's own words in a result: their answer to a question, or their reason to deny. */
export function personsWordsIn({ detail, synthetic, content }: ToolMessage): string | undefined {
  if (detail?.kind === "answer") return content;
  const at = synthetic === "denied" ? content.indexOf(THEY_SAID) : -1;
  return at < 0 ? undefined : content.slice(at + THEY_SAID.length).trim();
}

/** The text that Markdown shows: one string for each paragraph, heading, cell or block of code. */
export type MarkdownReader = (source: string) => string[];

let loading: Promise<MarkdownReader> | undefined;

/** The window's own parser would be too slow to read a session's answers at each keystroke. */
export function loadMarkdownReader(): Promise<MarkdownReader> {
  loading ??= createMarkdownReader();
  return loading;
}

async function createMarkdownReader(): Promise<MarkdownReader> {
  const [{ default: MarkdownIt }, { default: cjkFriendly }] = await Promise.all([
    import("markdown-it"),
    import("markdown-it-cjk-friendly"),
  ]);
  const parser = new MarkdownIt().use(cjkFriendly);
  // Nothing is rendered, and no kind of link shows its address.
  parser.validateLink = () => true;
  return (source) =>
    parser
      .parse(source, {})
      .map(({ children, content }) =>
        children ? children.map((part) => (part.type.endsWith("break") ? " " : part.content)).join("") : content,
      )
      .filter(Boolean);
}
