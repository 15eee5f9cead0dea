import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { markPaths } from "../../src/ui/kit/file-links.ts";
import { fenceFormulas, inlineFormulas } from "../../src/ui/kit/markdown-math.ts";

function found(source: string, pattern: RegExp) {
  const plugins = { remarkPlugins: [remarkGfm, [inlineFormulas, source]], rehypePlugins: [markPaths] };
  return [...renderToStaticMarkup(createElement(Markdown, plugins, source)).matchAll(pattern)].map(([, each]) => each);
}

test.each([
  ["$5 and $10, or $5-$10, US$5/US$6, 5$ or 10$, ($5) ($)", []],
  ["价格$5，优惠价$3。", []],
  ["Set $HOME/$USER and $A:$B, `$x$`, \\$y\\$, see \\[1\\]. Rated $$ or $$$", []],
  ["From $5 to **$10**, as $2x_1 * y_2$ says", ["$2x_1 * y_2$"]],
  ["面积是$a^2$。$$b$$ and \\(c\\) and \\[d = e\\]", ["$a^2$", "$$b$$", "\\(c\\)", "\\[d = e\\]"]],
  ["> - 😀\ttext\n>   more $x$", ["$x$"]],
  ["| a | b |\n|-|-|\n| $x | y$ |\n| $z$ | $5 |", ["$z$"]],
])("the formulas in %j", (source, formulas) => {
  expect(found(source, /<var>(.*?)<\/var>/g)).toEqual(formulas);
});

test("a formula of several lines is fenced, unless it is code or never closes", () => {
  expect(fenceFormulas("1. So\n   $$\n   a\n   - b\n   $$\nEnd")).toBe("1. So\n   ```math\n   a\n   - b\n   ```\nEnd");
  for (const same of ["```sql\n$$\nselect\n$$\n```", "$$ is the PID\n\nand so is $$"])
    expect(fenceFormulas(same)).toBe(same);
});

test.each([
  [
    "See out/report.md, a.c and (src/a.ts:12). Version 1.25 of https://example.com/a.md",
    ["out/report.md", "a.c", "src/a.ts:12"],
  ],
  ["已写入report.docx。另见：季度报告.xlsx 和 out/图表.png", ["report.docx", "季度报告.xlsx", "out/图表.png"]],
  ["`my notes.md` `C:\\a\\b.txt` `Makefile` `a = b.c` `npm test`", ["my notes.md", "C:\\a\\b.txt", "Makefile"]],
])("what may be a path in %j", (source, paths) => {
  expect(found(source, /<data value="(.*?)"/g)).toEqual(paths);
});
