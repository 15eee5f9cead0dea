import type Turndown from "turndown";

const CLUTTER_TAGS = new Set(["SCRIPT", "STYLE", "NOSCRIPT", "TEMPLATE", "SVG", "IFRAME", "SELECT", "NAV"]);
const CLUTTER_ROLES = new Set(["navigation", "banner", "contentinfo", "search"]);

/** A page's title and its `main`, or all of it if it has none. Links are resolved against `url`. */
export async function htmlToMarkdown(html: string, url?: string): Promise<string> {
  const { default: Converter } = await import("turndown");
  const turndown = new Converter({ headingStyle: "atx", bulletListMarker: "-" });
  // A model reads this, and is better off with the text as it was written.
  turndown.escape = (text) => text;
  addBlocks(turndown);
  addLinks(turndown, url);
  const titles = setAside(turndown, (node) => node.nodeName === "TITLE");
  const mains = setAside(turndown, (node) => node.nodeName === "MAIN" || node.getAttribute("role") === "main");
  turndown.addRule("clutter", { filter: isClutter, replacement: () => "" });

  const rest = turndown.turndown(html);
  const body = mains.join("\n\n").trim() || rest;
  return body && titles[0] ? `Title: ${titles[0]}\n\n${body}` : body;
}

/** The list fills with the Markdown of the matching elements as the page is converted. */
function setAside(turndown: Turndown, filter: (node: HTMLElement) => boolean): string[] {
  const found: string[] = [];
  turndown.addRule("aside", {
    filter,
    replacement(text) {
      found.push(text.trim());
      return "";
    },
  });
  return found;
}

function isClutter(node: HTMLElement): boolean {
  return CLUTTER_TAGS.has(node.nodeName.toUpperCase()) || CLUTTER_ROLES.has(node.getAttribute("role") ?? "");
}

function addBlocks(turndown: Turndown): void {
  turndown.addRule("cell", {
    filter: ["td", "th"],
    replacement(text, cell) {
      const bars = "|".repeat((cell as HTMLTableCellElement).colSpan);
      return ` ${text.trim().replace(/\n+/g, " ")} ${bars}`;
    },
  });
  turndown.addRule("row", { filter: "tr", replacement: (cells) => `|${cells}\n` });
  turndown.addRule("rows", { filter: ["thead", "tbody", "tfoot"], replacement: (rows) => rows });
  turndown.addRule("code", {
    filter: "pre",
    replacement: (_text, block) => `\n\n\`\`\`\n${block.textContent?.trimEnd()}\n\`\`\`\n\n`,
  });
}

function addLinks(turndown: Turndown, url: string | undefined): void {
  let base = url;
  function resolve(href: string | null): string | undefined {
    if (!href || href.startsWith("#") || !URL.canParse(href, base)) return undefined;
    const target = new URL(href, base);
    return /^(https?|mailto):$/.test(target.protocol) ? target.href : undefined;
  }

  turndown.addRule("base", {
    filter: "base",
    replacement(_text, node) {
      base = resolve(node.getAttribute("href")) ?? base;
      return "";
    },
  });
  turndown.addRule("link", {
    filter: "a",
    replacement(text, node) {
      const target = resolve(node.getAttribute("href"));
      return target && text.trim() ? `[${text.trim().replace(/\s+/g, " ")}](${target})` : text;
    },
  });
  turndown.addRule("image", { filter: "img", replacement: (_text, node) => node.getAttribute("alt") ?? "" });
}
