import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { docx, paragraph, pdf, xlsx } from "../files/document-samples.ts";
import { batch, calls, says } from "../support/model.ts";
import { openChat } from "./chat.ts";

const sample = (name: string) => readFileSync(join("test/files/documents", name));
const ICON = readFileSync("src/desktop/icon.png");

async function openFiles(scene) {
  const chat = await openChat(scene);
  const pane = chat.page.getByRole("complementary", { name: /^(Files|文件)$/ });
  async function show(name: string) {
    const back = pane.getByRole("button", { name: /^(All files|全部文件)$/ });
    if (!(await pane.count())) await chat.button(/^(Files|文件)$/).click();
    else if (await back.count()) await back.click();
    await pane.getByRole("treeitem", { name, exact: true }).click();
  }
  return { ...chat, pane, show, cells: () => pane.getByRole("cell").allInnerTexts() };
}

/** Counts every connection, even one that a browser only opens in advance. */
async function listen() {
  const seen = { connections: 0 };
  const server = createServer((socket) => socket.destroy(void seen.connections++));
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  onTestFinished(() => void server.close());
  return { seen, url: `http://127.0.0.1:${server.address().port}` };
}

test("paths in an answer and in a tool's row open the file, and the pane follows its changes", async () => {
  const { say, transcript, pane, workspace, api, session } = await openFiles({
    files: { "src/sum.js": `${"// sum\n".repeat(600)}const total = 1;\n`, "out/图 表.png": ICON },
    script: [
      calls("write_file", {
        path: "out/report.md",
        content: "# Costs\n\n![Chart](<图 表.png>) See [the code](../src/sum.js).",
      }),
      says("I wrote out/report.md from `src/sum.js:601`, not `gone.md` or `/etc/passwd`. [Chart](<out/图 表.png>)"),
    ],
  });
  await api["session/mode"]({ session, mode: "auto" });
  await say("Report.");
  const answer = transcript.getByRole("article").last();
  await answer.getByRole("link", { name: "src/sum.js:601" }).click();
  await expect
    .poll(() =>
      pane
        .getByText("const", { exact: true })
        .boundingBox()
        .then(({ y }) => y),
    )
    .toBeLessThan(720);
  await answer.getByRole("link", { name: "Chart" }).click();
  await pane.getByRole("img", { name: "图 表.png" }).waitFor();
  expect(await answer.getByRole("link").allInnerTexts()).toEqual(["out/report.md", "src/sum.js:601", "Chart"]);

  await transcript.getByRole("link", { name: "Preview report.md" }).click();
  await pane.getByRole("heading", { name: "Costs" }).waitFor();
  await pane.getByRole("img", { name: "Chart" }).waitFor();
  await pane.getByRole("link", { name: "the code" }).waitFor();
  writeFileSync(join(workspace, "out/report.md"), "# Revised");
  await pane.getByRole("heading", { name: "Revised" }).waitFor();
  rmSync(join(workspace, "out/report.md"));
  await pane.getByText("may have been moved or deleted").waitFor();

  await pane.getByRole("button", { name: "All files" }).click();
  expect(await pane.getByRole("tree", { name: "From this session" }).innerText()).toMatch(/report\.md\s+out\s+New/);
});

test("each kind of document has a preview", async () => {
  const notebook = {
    cells: [
      { cell_type: "markdown", source: ["# Study"] },
      { cell_type: "code", source: "print(6 * 7)", outputs: [{ text: ["forty-two\n"] }] },
    ],
  };
  const { pane, show, cells, page } = await openFiles({
    files: {
      ...Object.fromEntries(["contract.docx", "costs.xlsx", "deck.pptx"].map((name) => [name, sample(name)])),
      "long.PDF": pdf(["one", "two", "three"]),
      "rows.csv": `\uFEFFname;sum\r\n${Array.from({ length: 300 }, (_, at) => `<b>${at}</b>;1,5`).join("\r\n")}`,
      "study.ipynb": JSON.stringify(notebook),
    },
  });
  await show("long.PDF");
  await pane.getByRole("img", { name: "Page 1" }).waitFor();
  await page.keyboard.press("ArrowRight");
  await pane.getByRole("img", { name: "Page 2" }).waitFor();
  await pane.getByRole("textbox", { name: "Page" }).fill("99");
  await page.keyboard.press("Enter");
  await pane.getByText("three").waitFor();

  await show("contract.docx");
  await pane.getByRole("table").first().waitFor();
  expect(await pane.innerText()).not.toMatch(/\*\*|<sup>|^#|^\|/m);
  await show("deck.pptx");
  await pane.getByText("Slide 2").waitFor();
  await show("study.ipynb");
  await pane.getByRole("heading", { name: "Study", exact: true }).waitFor();
  await pane.getByText("forty-two").waitFor();

  await show("costs.xlsx");
  await pane.getByRole("cell", { name: "12.5%" }).waitFor();
  await pane.getByRole("tab").nth(1).click();
  await pane.getByRole("cell", { name: "12.5%" }).waitFor({ state: "detached" });

  await show("rows.csv");
  await expect.poll(async () => (await cells()).slice(0, 4)).toEqual(["name", "sum", "<b>0</b>", "1,5"]);
  await pane.getByRole("button", { name: "Next" }).click();
  await pane.getByRole("rowheader", { name: "200" }).waitFor();
  await pane.getByRole("button", { name: "Source" }).click();
  await pane.getByText("name;sum").waitFor();
});

test("HTML and SVG show, but run nothing and reach nothing", async () => {
  const { seen, url } = await listen();
  const script = `parent.document.title = "ran"; fetch("${url}")`;
  const { pane, show, page } = await openFiles({
    files: {
      "page.html": `<link rel="stylesheet" href="page.css"><link rel="preconnect" href="${url}">
        <meta http-equiv="refresh" content="0;url=${url}"><style>@import "${url}/a.css"; p { background: url(${url}/b) }</style>
        <h1 style="font-size: 31px" onclick='${script}'>Sales</h1><p><a href="${url}" target="_top">Away</a></p>
        <img src="icon.png" alt="Local"><img src="${url}/c.png" onerror='${script}'><iframe src="${url}"></iframe>
        <form action="${url}"><button>Send</button></form><script>${script}</script>`,
      "page.css": "h1 { color: rgb(1, 2, 3) }",
      "icon.png": ICON,
      "shape.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>${script}</script><image href="${url}"/></svg>`,
    },
  });
  // The frame's policy is meant to refuse things here.
  page.removeAllListeners("console");
  await show("page.html");
  const frame = pane.locator("iframe").contentFrame();
  await frame.getByText("Sales").waitFor();
  const look = await pane.locator("iframe").evaluate(({ contentDocument: inner }) => {
    const { color, fontSize } = getComputedStyle(inner.querySelector("h1"));
    return [color, fontSize, inner.querySelector("img").src.slice(0, 10)];
  });
  expect(look).toEqual(["rgb(1, 2, 3)", "31px", "data:image"]);
  for (const words of ["Away", "Send", "Sales"]) await frame.getByText(words).click();
  expect(await pane.getByRole("button", { name: "Open", exact: true }).count()).toBe(0);
  await page.keyboard.press("Escape");
  await pane.getByRole("treeitem", { name: "shape.svg" }).click();
  await pane.getByText("40 × 30").waitFor();
  expect([seen.connections, await page.title()]).toEqual([0, "Longhaul"]);
});

test("at 600 pixels and in Chinese, the keyboard reaches a file, and a bad one names its cause", async () => {
  const locked = Buffer.concat([Buffer.from("d0cf11e0", "hex"), Buffer.from("EncryptedPackage", "utf16le")]);
  const { pane, page, box, show } = await openFiles({
    context: { locale: "zh-CN", viewport: { width: 600, height: 600 } },
    files: { "docs/a.txt": "第一行", "locked.docx": locked, "torn.png": ICON.subarray(0, 20) },
  });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await box.press("Control+Shift+E");
  await pane.getByRole("treeitem", { name: "docs" }).waitFor();
  await press("ArrowDown", "ArrowRight");
  await pane.getByRole("treeitem", { name: "a.txt" }).waitFor();
  await press("ArrowDown", "Enter");
  await pane.getByText("第一行").waitFor();
  expect(await pane.boundingBox()).toMatchObject({ x: 8, width: 584 });
  await press("Escape");
  await pane.locator(":focus", { hasText: "a.txt" }).waitFor();

  await show("torn.png");
  await pane.getByRole("alert").getByText("已损坏").waitFor();
  await press("Escape");
  await pane.getByRole("searchbox").fill("lock");
  await pane.getByRole("tree", { name: "查找结果" }).getByRole("treeitem").waitFor();
  await press("Enter");
  await pane.getByRole("alert").getByText("密码保护").waitFor();
  await press("Escape");
  await pane.locator("[role=treeitem]:focus").waitFor();
  await press("Escape");
  await box.and(page.locator(":focus")).waitFor();
});

test("a docx is drawn with its pictures, numbers, merged cells and changes, and its notes are in the person's language", async () => {
  const markdown = "# 周报\n\n![图标](icon.png)\n\n[系统](https://example.com/a) `<b>x</b>`\n\n| 金额 |\n|--:|\n| 12 |";
  const { pane, show, say, api, session, transcript } = await openFiles({
    context: { locale: "zh-CN" },
    files: {
      ...Object.fromEntries(["contract.docx", "notes.docx", "deck.pptx"].map((name) => [name, sample(name)])),
      "icon.png": ICON,
      "long.docx": docx(paragraph("字".repeat(1000)).repeat(400)),
    },
    script: [
      batch(["write_document", { path: "report.docx", markdown }], ["write_file", { path: "a.txt", content: "a" }]),
      says("见 report.docx"),
    ],
  });
  await api["session/mode"]({ session, mode: "auto" });
  await say("写周报");
  await transcript.getByRole("link", { name: "report.docx", exact: true }).click();
  await transcript.getByText("写入 2", { exact: true }).waitFor();
  await expect
    .poll(() => pane.getByRole("img", { name: "图标" }).evaluate((image) => image.naturalWidth))
    .toBeGreaterThan(0);
  expect(await pane.getByRole("link", { name: "系统" }).getAttribute("href")).toBe("https://example.com/a");
  await pane.getByText("<b>x</b>").waitFor();
  expect(
    await pane
      .locator("td p")
      .last()
      .evaluate((cell) => cell.style.textAlign),
  ).toBe("right");

  await show("contract.docx");
  expect(await pane.getByRole("cell", { name: "North" }).getAttribute("rowspan")).toBe("2");
  expect(await pane.locator(".preview-docx > header, del, ins").allInnerTexts()).toEqual(["DRAFT", "60", "15"]);
  await pane.getByText("第十二条 交货").waitFor();
  await show("notes.docx");
  await pane.getByText("Rent1 is due[批注 · Buyer: Rejected.]").waitFor();
  await pane.getByText("In a box", { exact: true }).waitFor();
  await pane.getByText("1 Before tax.").waitFor();
  await show("deck.pptx");
  await pane.getByText("[演讲者备注").first().waitFor();
  await show("long.docx");
  await pane.getByText("只显示开头部分").waitFor();
});

test("a sheet shows its formulas when asked", async () => {
  const { pane, show, cells } = await openFiles({
    files: { "a.xlsx": xlsx("<row><c><v>2</v></c><c><f>A1*3</f><v>6</v></c></row>") },
  });
  await show("a.xlsx");
  await expect.poll(cells, { timeout: 20_000 }).toEqual(["2", "6"]);
  await pane.getByRole("button", { name: "Formulas" }).click();
  await expect.poll(cells).toEqual(["2", "=A1*3"]);
});
