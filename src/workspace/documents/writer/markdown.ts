import type { Nodes, PhrasingContent, Root, RootContent, Table } from "mdast";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { Failure } from "../../../protocol/index.ts";
import { type Block, type Picture, plainText, type Span, widthOf, withoutControls } from "./blocks.ts";
import { pictureOf } from "./picture.ts";

type Scope = {
  /** The addresses that `[name]: address` lines define. */
  addresses: Map<string, string>;
  pictures: Map<string, Picture>;
  /** Footnotes in the order of their first mention, which gives their numbers. */
  cited: string[];
  notes: Set<string>;
};

type Style = Omit<Span, "text">;

const LINKABLE = /^(https?:\/\/|mailto:)/i;
const FIGURE = /^[-+−(]?[$€£¥￥]?\d[\d,.]* ?[%kKMB万亿元]*\)?$/;
/** Shorter lines were ended on purpose, as in an address or a signature. */
const WRAPPED_WIDTH = 60;
const TAGS: Record<string, keyof Style> = {
  sup: "sup",
  sub: "sub",
  b: "bold",
  strong: "bold",
  i: "italic",
  em: "italic",
};

/** One tilde is no deletion: Chinese writes a range as 3~5. */
function parse(markdown: string): { root: Root; addresses: Scope["addresses"] } {
  const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false }).use(remarkCjkFriendly);
  const root = parser.parse(markdown);
  return { root, addresses: new Map(all(root, "definition").map(({ identifier, url }) => [identifier, url])) };
}

function all<Type extends Nodes["type"]>(node: Nodes, type: Type): Extract<Nodes, { type: Type }>[] {
  if (node.type === type) return [node as Extract<Nodes, { type: Type }>];
  return "children" in node ? node.children.flatMap((child) => all(child, type)) : [];
}

function addressOf(node: { url: string } | { identifier: string }, addresses: Scope["addresses"]): string {
  return "url" in node ? node.url : (addresses.get(node.identifier) ?? "");
}

export function imagesIn(markdown: string): string[] {
  const { root, addresses } = parse(markdown);
  const images = [...all(root, "image"), ...all(root, "imageReference")];
  return [...new Set(images.map((image) => addressOf(image, addresses)))];
}

export async function parseMarkdown(
  markdown: string,
  images: Map<string, Uint8Array>,
): Promise<{ blocks: Block[]; notes: string[] }> {
  const { root, addresses } = parse(withoutControls(markdown.replace(/\r\n?/g, "\n")));
  const scope: Scope = { addresses, pictures: new Map(), cited: [], notes: new Set() };
  for (const [address, bytes] of images) scope.pictures.set(address, await pictureOf(address, Buffer.from(bytes)));

  const blocks = blocksOf(root.children, scope);
  const footnotes = new Map(all(root, "footnoteDefinition").map(({ identifier, children }) => [identifier, children]));
  const items: Block[][] = [];
  for (const name of scope.cited) items.push(blocksOf(footnotes.get(name) ?? [], scope));
  if (items.length > 0) blocks.push({ type: "rule" }, { type: "list", start: 1, items });
  if (footnotes.size > items.length) scope.notes.add("Footnotes that nothing refers to were left out.");
  if (blocks.length === 0) throw new Failure("bad_input", "it would be empty.");
  return { blocks, notes: [...scope.notes] };
}

function blocksOf(nodes: RootContent[], scope: Scope): Block[] {
  return nodes.flatMap((node): Block | Block[] => {
    switch (node.type) {
      case "heading":
        return paragraphsOf(node.children, scope).map((block) =>
          block.type === "paragraph" ? { type: "heading", level: node.depth, spans: block.spans } : block,
        );
      case "paragraph":
        return paragraphsOf(node.children, scope).map(unwrapped);
      case "list": {
        const items = node.children.map(({ children, checked }) => {
          const blocks = blocksOf(children, scope);
          if (typeof checked === "boolean" && blocks[0]?.type === "paragraph")
            blocks[0].spans.unshift({ text: checked ? "✓ " : "□ " });
          return blocks;
        });
        return { type: "list", start: node.ordered ? (node.start ?? 1) : undefined, items };
      }
      case "blockquote":
        return { type: "quote", blocks: blocksOf(node.children, scope) };
      case "code":
        if (node.lang === "mermaid") scope.notes.add("Mermaid is shown as code. For a diagram, embed an SVG file.");
        return { type: "code", text: node.value.replaceAll("\t", "    ") };
      case "table":
        return tableOf(node, scope);
      case "thematicBreak":
        return { type: "rule" };
      case "html":
        return /^<!--\s*page ?break\s*-->$/i.test(node.value.trim())
          ? { type: "pageBreak" }
          : paragraphsOf([node], scope);
      default:
        return [];
    }
  });
}

/** A column of figures is set to the right, unless the table says otherwise. */
function tableOf({ children, align, position }: Table, scope: Scope): Block {
  const given = children.map((row) => row.children.map((cell) => paragraphsOf(cell.children, scope)));
  const header = given[0] ?? [];
  const tooLong = given.findIndex((row) => row.slice(header.length).some((cell) => cell.length > 0));
  if (tooLong >= 0) {
    const line = (position?.start.line ?? 0) + tooLong + 1;
    throw new Failure("bad_input", `line ${line} has more cells than its table's header. Write a | in a cell as \\|.`);
  }
  const sides = header.map((_, column) => {
    const texts = given.slice(1).map((row) => plainText(row[column] ?? []));
    const filled = texts.filter((text) => !/^[-–—]?$/.test(text));
    // The first column names the rows, also if it does so by year or number.
    return (
      align?.[column] ??
      (column > 0 && filled.length > 0 && filled.every((text) => FIGURE.test(text)) ? "right" : "left")
    );
  });
  const rows = given.map((row) => sides.map((side, at) => (row[at] ?? []).map((block) => ({ ...block, align: side }))));
  return { type: "table", rows };
}

/** An image stands on a line of its own, so it splits its paragraph. */
function paragraphsOf(nodes: PhrasingContent[], scope: Scope): Block[] {
  const blocks: Block[] = [];
  for (const piece of piecesOf(nodes, {}, scope)) {
    const last = blocks.at(-1);
    if ("type" in piece) blocks.push(piece);
    else if (last?.type === "paragraph") last.spans.push(piece);
    else if (piece.text.trim()) blocks.push({ type: "paragraph", spans: [{ ...piece, text: piece.text.trimStart() }] });
  }
  return blocks;
}

/** Joins the lines of a paragraph that was wrapped in an editor. Chinese takes no space between them. */
function unwrapped(block: Block): Block {
  if (block.type !== "paragraph") return block;
  const lines = plainText([block]).split("\n");
  if (lines.slice(0, -1).some((line) => widthOf(line) < WRAPPED_WIDTH)) return block;
  const join = (text: string): string =>
    text.replace(/(?<=(.?))\n(?=(.?))/g, (_, before = "", after = "") => (widthOf(before + after) === 4 ? "" : " "));
  return {
    ...block,
    spans: block.spans.map((span) => (span.text === "\n" ? span : { ...span, text: join(span.text) })),
  };
}

function piecesOf(nodes: PhrasingContent[], outer: Style, scope: Scope): (Span | Block)[] {
  let style = outer;
  return nodes.flatMap((node): Span | Block | (Span | Block)[] => {
    const inside = (more: Style): (Span | Block)[] =>
      "children" in node ? piecesOf(node.children, { ...style, ...more }, scope) : [];
    switch (node.type) {
      case "strong":
        return inside({ bold: true });
      case "emphasis":
        return inside({ italic: true });
      case "delete":
        return inside({ strike: true });
      case "inlineCode":
        return { ...style, text: node.value, code: true };
      case "break":
        return { text: "\n" };
      case "link":
      case "linkReference": {
        const link = addressOf(node, scope.addresses);
        if (LINKABLE.test(link)) return inside({ link });
        scope.notes.add("Links that are not to the web or to mail became plain text.");
        return inside({});
      }
      case "image":
      case "imageReference": {
        const address = addressOf(node, scope.addresses);
        const picture = scope.pictures.get(address);
        if (!picture) throw new Failure("stale_file", `the image ${address} was added just now. Try again.`);
        return { type: "image", picture, alt: node.alt ?? "" };
      }
      case "footnoteReference": {
        const number = scope.cited.indexOf(node.identifier) + 1 || scope.cited.push(node.identifier);
        return { text: `[${number}]`, sup: true };
      }
      case "html": {
        const [, closes, tag = ""] = /^<(\/?)(\w+) ?\/?>$/.exec(node.value.trim().toLowerCase()) ?? [];
        if (tag === "br") return { text: "\n" };
        const mark = Object.hasOwn(TAGS, tag) && TAGS[tag];
        if (mark) style = { ...style, [mark]: !closes };
        const text = mark ? "" : node.value.replace(/<!--.*?-->/gs, "");
        if (text.trim()) scope.notes.add("HTML is shown as text, apart from br, b, i, sup and sub.");
        return text ? { ...style, text } : [];
      }
      default:
        return "value" in node ? { ...style, text: node.value } : [];
    }
  });
}
