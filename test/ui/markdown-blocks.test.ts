import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { fencedCode, splitBlocks } from "../../src/ui/kit/markdown-blocks.ts";

function html(source: string) {
  const markup = renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, source));
  return markup.replaceAll(">\n<", "><");
}

test.each([
  ["paragraphs", "# Title\nOne\ntwo\n\n\nThree\n\n> quoted\n\n> again", 4],
  ["a loose list", "Steps:\n1. one\n\n   more\n\n2. two\n\n- other\n\nAfter", 2],
  ["code with blank lines", "Run:\n```sh\na\n\n- b\n```\nDone", 3],
  ["a fence in a fence", "````md\n```js\n\nx\n```\n\ny\n````\n\n~~~\n```\n\nz\n~~~\nEnd", 3],
  ["code in a list", "- one\n\n  ```js\n  a\n\n  b\n  ```\n- two\n\nAfter", 2],
  ["code that begins an item", "- ```js\n  a\n  ```\n\nThen:\n```\nb\n\nc\n```", 2],
  ["inline code that looks like a fence", "```a``` b\n\nc", 2],
  ["indented code and a table", "    a\n\n    b\n\n| a |\n|---|\n| 1 |\n\nEnd", 3],
])("%s: the blocks render as the whole does, wherever the stream has got to", (_, source, count) => {
  expect(splitBlocks(source)).toHaveLength(count);
  for (let length = 0; length <= source.length; length++) {
    const part = source.slice(0, length);
    const blocks = splitBlocks(part);
    expect(blocks.join("")).toBe(part);
    expect(blocks.map(html).join(""), part).toBe(html(part));
  }
});

test.each([
  ["```js title\nconst a", { code: "const a", language: "js" }],
  ["````\n```\na\n````\n\n", { code: "```\na\n" }],
  ["```\na\n```\n  and text", undefined],
  ["```a``` b", undefined],
])("the code in %j", (block, expected) => {
  expect(fencedCode(block)).toEqual(expected);
});
