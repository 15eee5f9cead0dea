import { expect, test } from "vitest";
import { says } from "../support/model.ts";
import { openChat } from "./chat.ts";

const fence = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

test("an answer draws diagrams and mathematics, which load only then and stay inert", async () => {
  const answer = [
    fence("mermaid", 'flowchart LR\n A["开始<img src=x onerror=alert(1)>"] --> B\n click A "https://example.invalid"'),
    fence("mermaid", "flowchart LR\n A --> ((("),
    "It costs $5 and $10, so $\\vec{v}_1 * x_2$ and $\\href{https://example.invalid}{y}$, but not $\\frac{$.",
    "\\[\na\n= b\n- c\n\\]",
  ];
  const { page, say, transcript, api } = await openChat({ script: [says("Plain."), says(answer.join("\n\n"))] });
  const loaded = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
  await say("Hello.");
  await transcript.getByText("Plain.").waitFor();
  expect(await loaded()).not.toMatch(/typeset|diagram/);

  await say("Draw.");
  await transcript.getByText("This diagram could not be drawn.").waitFor();
  await transcript.locator(".katex-display").waitFor();
  const picture = transcript.getByRole("img", { name: "Diagram" });
  await picture.evaluate((image) => image.decode());
  const light = await picture.getAttribute("src");
  expect(decodeURIComponent(light)).toContain("开始");
  expect(await loaded()).toMatch(/typeset/);
  expect(await transcript.locator("annotation").allTextContents()).toEqual([
    "\\vec{v}_1 * x_2",
    "\\href{https://example.invalid}{y}",
    "a\n= b\n- c\n",
  ]);
  expect(await transcript.innerText()).toMatch(/It costs \$5 and \$10, so[\s\S]*but not \$\\frac\{\$\./);
  expect(await transcript.locator(".markdown a").count()).toBe(0);

  await api["preferences/set"]({ theme: "dark" });
  await expect.poll(() => picture.getAttribute("src")).not.toBe(light);
  await transcript.getByRole("button", { name: "The diagram's source" }).press("Enter");
  await transcript.getByText("click A").waitFor();
});

test("a pie's slices can be told apart, and from the page, in both themes", async () => {
  const { say, transcript } = await openChat({ script: [says(fence("mermaid", 'pie\n "a": 1\n "b": 1\n "c": 1'))] });
  await say("Draw.");
  await transcript.getByRole("img", { name: "Diagram" }).waitFor();
  for (const [theme, page] of [
    ["light", 255],
    ["dark", 28],
  ] as const) {
    const slices = await transcript.locator(`.diagram-${theme}`).evaluate(async (image) => {
      await image.decode();
      const { naturalWidth: width, naturalHeight: height } = image;
      const canvas = new OffscreenCanvas(width, height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      const at = (angle) => [height / 2 + (Math.sin(angle) * height) / 6, height / 2 - (Math.cos(angle) * height) / 6];
      return [1, 3, 5].map((angle) => [...canvas.getImageData(...at(angle), 1, 1).data].slice(0, 3));
    });
    const colors = [...slices, [page, page, page]];
    const gaps = colors.flatMap((a, at) => colors.slice(at + 1).map((b) => Math.hypot(...a.map((x, i) => x - b[i]))));
    expect(Math.min(...gaps)).toBeGreaterThan(60);
  }
});
