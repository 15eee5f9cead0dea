import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serviceFailure } from "../../src/agent/providers/classify.ts";
import { errorOf } from "../../src/control/connectors/lark/errors.ts";
import { reportOf } from "../../src/protocol/failure.ts";
import { loadConfig } from "../../src/system/config.ts";
import { CHINESE_REPORTS } from "../../src/ui/i18n/reports.ts";
import { inChinese } from "../../src/ui/i18n/translate.ts";
import { scratchFolder } from "../support/folder.ts";
import { APP } from "../support/lark-state.ts";

const BLANK = /\{\w+\}/g;

test("a model's fault reads in Chinese, and the service's own words stay exact", () => {
  const said = "The model's reply was empty. $& {words}";
  const { message } = serviceFailure({ error: { message: said } }, 503);
  expect(inChinese(message)).toBe(`模型服务出现故障或负载过高。服务的原话：HTTP 503, ${said}`);
});

test("a broken config.json reads in Chinese", async () => {
  const home = scratchFolder({ "config.json": '{"maxSteps": 1,}' });
  const { message } = await loadConfig(home).catch(reportOf);
  expect(inChinese(message)).toMatch(/config\.json 的第 1 行第 16 列不是有效的 JSON。请去掉最后一项后面的逗号。$/);
});

test.each([
  ["Cannot reach api.example.com: nothing came for 20 seconds.", "连不上 api.example.com：20 秒没有收到任何数据。"],
  ["C:\\a. b\\AGENTS.md is refused: it is larger than 64 KB.", "没有采用 C:\\a. b\\AGENTS.md：它超过了 64 KB。"],
  ["The subagents cannot resume. Something rare.", "子代理无法恢复运行。Something rare."],
  ["Something rare.", "Something rare."],
  ["Something rare. /a/b cannot be written.", "Something rare. /a/b cannot be written."],
  ["The check failed with exit code 1.", "检查未通过，退出码为 1。"],
  ["Protected files were changed, and are restored: a. b, c.js.", "受保护的文件被改动，现已恢复：a. b, c.js."],
  ["Add this todo, proposed from Lark? Stop that first.", "要添加这项来自飞书的待办吗？Stop that first."],
])("%s", (english, chinese) => {
  expect(inChinese(english)).toBe(chinese);
});

test("no sentence is taken for another, whose Chinese would say something else", () => {
  const fill = (sentence: string) => sentence.replace(BLANK, "X");
  for (const [english, chinese] of Object.entries(CHINESE_REPORTS)) {
    expect.soft(inChinese(fill(english))).toBe(fill(chinese));
  }
});

test.each([10003, 99991661, 403, 230002, 230006, 230013, 230011, 230022, 1069303, 1069304, 99991403, 99991400, 7])(
  "Lark's code %i reads in Chinese",
  (code) => {
    const { message } = errorOf({ status: 400, body: { code } }, APP);
    expect(inChinese(message)).not.toMatch(/[a-z]{3,} [a-z]/);
  },
);

test("each translated sentence is still one that the engine says, with no blank that it lacks", () => {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) =>
    /^(?!ui\W).*\.ts$/.test(path),
  );
  const source = files.map((path) => readFileSync(join("src", path), "utf8")).join("\n");
  for (const [english, chinese] of Object.entries(CHINESE_REPORTS)) {
    // The source may build a sentence from parts, which then meet at punctuation or before a position.
    const phrases = english.split(/\{\w+\}|[.:(]|(?= at line)/).map((phrase) => phrase.trim());
    const lost = phrases.filter((phrase) => !source.includes(phrase));
    const unfilled = chinese.match(BLANK)?.filter((blank) => !english.includes(blank)) ?? [];
    expect.soft([...lost, ...unfilled], `Bring src/ui/i18n/reports.ts up to date: ${english}`).toEqual([]);
  }
});
