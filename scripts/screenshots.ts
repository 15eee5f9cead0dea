import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, test } from "vitest";
import { openWindow } from "../test/support/browser.ts";
import { scratchFolder } from "../test/support/folder.ts";
import { calls, says } from "../test/support/model.ts";

// The pictures of the READMEs and the manual: the real product in Chromium, with a scripted model.

const LOOKS = [
  {
    language: "en",
    context: { locale: "en-US", colorScheme: "light" },
    goal: { demo: "Try a demo goal", grant: "Grant and start", timeline: "Timeline", delivered: /^Delivered/ },
    demo: "Try the demo",
    allow: "Allow this turn",
    request: "Show the request behind this",
    proof: "The exact request",
    task: "Sum up this quarter's reports",
    report: (week: number) => `Week ${week}: orders grew, and two suppliers delivered late.\n`.repeat(160),
    answer: "Orders grew every week. Late deliveries are the one lasting problem.",
  },
  {
    language: "zh",
    context: { locale: "zh-CN", colorScheme: "dark" },
    goal: { demo: "试试示例目标", grant: "授权并启动", timeline: "时间线", delivered: /^已交付/ },
    demo: "试试演示",
    allow: "允许这一轮",
    request: "查看背后的请求",
    proof: "一字不差",
    task: "汇总本季度的周报",
    report: (week: number) => `第 ${week} 周：订单继续增长，有两家供应商延迟交货。\n`.repeat(330),
    answer: "订单每周都在增长，唯一持续存在的问题是延迟交货。",
  },
] as const;

/** Enough reading to outgrow the default context budget once. */
const WEEKS = Array.from({ length: 13 }, (_, index) => index + 1);

async function save(page: Page, name: string) {
  await page.mouse.move(0, 0);
  await page.screenshot({ path: `docs/images/${name}.png`, animations: "disabled" });
}

describe.each(LOOKS)("$language", (look) => {
  const context = { ...look.context, deviceScaleFactor: 1.5 };

  test("the demo goal's timeline, once it is delivered", async () => {
    const { page } = await openWindow({ firstRun: true, context });
    await page.getByRole("button", { name: look.goal.demo }).click();
    await page.getByRole("button", { name: look.goal.grant }).click();
    const timeline = page.getByRole("region", { name: look.goal.timeline });
    await timeline.getByRole("button", { name: look.goal.delivered }).waitFor({ timeout: 90_000 });
    await save(page, `goal-${look.language}`);
  });

  test("the demo's conversation, waiting for an approval", async () => {
    const { page } = await openWindow({ firstRun: true, context });
    await page.getByRole("button", { name: look.demo }).click();
    await page.getByRole("button", { name: look.allow }).click({ trial: true });
    await save(page, `approval-${look.language}`);
  });

  test("the request behind an answer, after a cut", async () => {
    const pathOf = (week: number) => `week-${week}.md`;
    const files = Object.fromEntries(WEEKS.map((week) => [`reports/${pathOf(week)}`, look.report(week)]));
    const { page } = await openWindow({
      firstRun: true,
      context,
      script: [...WEEKS.map((week) => calls("read_file", { path: pathOf(week) })), says(look.answer)],
      async prepare({ api, model, turn }) {
        await api["model/save"]({ name: "scripted", profile: { baseUrl: model.url, model: "scripted" } });
        const { path: workspace } = await api["workspace/add"]({ path: join(scratchFolder(files), "reports") });
        const { id: session } = await api["session/create"]({ workspace });
        await turn(session, look.task);
        await api["preferences/set"]({ session });
      },
    });
    await page.getByRole("button", { name: look.request }).last().click();
    await page.getByText(look.proof).waitFor();
    await save(page, `request-${look.language}`);
  });
});
