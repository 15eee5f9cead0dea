import type { Element, ElementContent, Root } from "hast";
import { type ComponentType, createContext, type ReactNode } from "react";

/** `fallback` is shown unless the file is there. By default it is `children`. */
export type FileLinkProps = { path: string; children: ReactNode; fallback?: ReactNode };

/** How Markdown shows the files that it names. Without it, they stay text. */
export const FileLinks = createContext<
  { Link: ComponentType<FileLinkProps>; Image?: ComponentType<FileLinkProps> } | undefined
>(undefined);

/** All of a code span: it has an extension or a slash and none of the signs of code, or is named like `Makefile`. */
const QUOTED_PATH = /^(?=.*(\.[a-z]\w*([:#][-:\w]+)?$|[\\/]|file$))[^\n"*<>|=;{}?$]+$/i;
const MAX_PATH_CHARS = 260;

/** In running text a path has no spaces, and ends in an extension and perhaps a line. */
const BARE_PATH = new RegExp(
  // Chinese has no spaces either, so a name that begins in it is known only after a space or an opening mark.
  String.raw`((?:(?<![\w./\\-])(?:[a-z]:)?[\w./\\-]|(?<=^|[\s：“「《（])(?!\p{L}{0,40}?[a-z])\p{L})` +
    String.raw`[\p{L}\w./\\-]{0,${MAX_PATH_CHARS}}\.[a-z][a-z\d]{0,7}(?::\d+)?)(?![\w/])`,
  "iu",
);

/** A rehype plugin: wraps what may be a path in a `data` element. */
export function markPaths(): (tree: Root) => void {
  const marked = (value: string, child: ElementContent): Element => ({
    type: "element",
    tagName: "data",
    properties: { value },
    children: [child],
  });

  function visit(node: ElementContent): ElementContent[] {
    if (node.type === "text") {
      const parts = node.value.split(BARE_PATH);
      return parts.map((value, at) => (at % 2 ? marked(value, { type: "text", value }) : { type: "text", value }));
    }
    if (node.type !== "element" || ["a", "pre", "var"].includes(node.tagName)) return [node];
    if (node.tagName !== "code") return [{ ...node, children: node.children.flatMap(visit) }];
    const code = node.children[0]?.type === "text" ? node.children[0].value : "";
    return [code.length <= MAX_PATH_CHARS && QUOTED_PATH.test(code) ? marked(code, node) : node];
  }

  return (tree) => {
    tree.children = (tree.children as ElementContent[]).flatMap(visit);
  };
}

/** The path that a link's address spells. */
export function decodedPath(address: string): string {
  const path = address.replace(/^(file:\/\/(\/(?=\w:))?|sandbox:)/i, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
