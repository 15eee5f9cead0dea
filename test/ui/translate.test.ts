import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { errorOf } from "../../src/connectors/lark/errors.ts";
import { resultOf } from "../../src/protocol/connection.ts";
import { reportOf } from "../../src/protocol/failure.ts";
import { t, translate, worded } from "../../src/protocol/text.ts";
import { catalogue } from "../../src/protocol/texts/catalogue.ts";
import { loadConfig } from "../../src/system/config.ts";
import { claims, runs, setGoal } from "../goals/support.ts";
import { KEY, outcomeOf } from "../model/support.ts";
import { scratchFolder } from "../support/folder.ts";
import { APP } from "../support/lark-state.ts";
import { fails } from "../support/model.ts";

const ENGLISH_PROSE = /\b[a-z]{2,} [a-z]{2,} [a-z]{2,}\b/;

/** By way of JSON, as the window gets it. */
const inChinese = (text) => translate(JSON.parse(JSON.stringify(text)), "zh");

test("a model's fault reads in Chinese, and the service's own words stay exact", async () => {
  const said = "The model's reply was empty. $& {words}";
  const report = reportOf(await outcomeOf(fails(503, { message: said })));
  expect(report.message).toBe(`The model's service is failing or overloaded. It said: HTTP 503, ${said}`);
  expect(inChinese(report)).toBe(`模型服务出现故障或负载过高。服务的原话：HTTP 503, ${said}`);
});

test("a key that the service quotes is hidden in the parameters too, and a long answer is cut there", async () => {
  const report = reportOf(await outcomeOf(fails(401, { message: `Wrong key ${KEY}. `.repeat(500) })));
  expect(JSON.stringify(report)).not.toContain(KEY);
  expect(report.message).toHaveLength(801);
  expect(inChinese(report)).toMatch(/^请检查密钥.*Wrong key \[key\]\..{1,800}…$/);
});

test("a broken config.json reads in Chinese, also when the failure has crossed a connection", async () => {
  const home = scratchFolder({ "config.json": '{"maxSteps": 1,}' });
  const failure = await loadConfig(home).catch(reportOf);
  const received = await Promise.resolve({ failure }).then(resultOf).catch(reportOf);
  expect(inChinese(received)).toMatch(/config\.json 的第 1 行第 16 列不是有效的 JSON。请去掉最后一项后面的逗号。$/);
});

test("gates and evidence are stored with their keys, and the person's own words are never translated", async () => {
  const todos = [{ text: "It was interrupted.", check: "sh check.sh" }];
  const app = await setGoal({ todos }, { script: [claims] });
  await app.run();
  await app.reopen();
  const [gate] = (await app.status()).gates;
  const [evidence] = await app.evidence();
  expect(gate.text).toMatch(/^The check could not start: .* try again: sh check\.sh$/);
  expect(inChinese(gate)).toBe("检查无法启动：它要用的程序不存在或无法运行。请修正或更换它，再重试：sh check.sh");
  expect(inChinese(evidence)).toBe("检查无法启动：它要用的程序不存在或无法运行。");

  const reviewed = await setGoal({ todos: [{ text: todos[0].text }] }, { script: [runs("touch a"), claims] });
  expect(inChinese((await reviewed.run()).gates[0])).toMatch(/需要你验收。要验收“It was interrupted\.”吗？$/);
});

test("a fault's cause reads in Chinese, and its status keeps the service's words out", async () => {
  const app = await setGoal({ check: "false" }, { script: [fails(400, { message: "canary" })] });
  const status = await app.run();
  expect(JSON.stringify([status, await app.evidence()])).not.toContain("canary");
  const cause = await app.api["gate/cause"]({ gate: status.gates[0].id });
  expect(inChinese(cause)).toMatch(/^模型服务拒绝了这次请求。服务的原话：.*canary$/);

  const refusal = await app.api["todo/add"]({ goal: app.goal, text: "x", id: "a/b" }).catch(reportOf);
  expect(inChinese(refusal)).toBe("id：只能使用文字、数字、空格、点、_ 和 -。");
});

test.each([10003, 99991661, 403, 230002, 230006, 230013, 230011, 230022, 1069303, 1069304, 99991403, 99991400, 7])(
  "Lark's code %i reads in Chinese",
  (code) => {
    expect(inChinese(reportOf(errorOf({ status: 400, body: { code } }, APP)))).not.toMatch(/[a-z]{3,} [a-z]/);
  },
);

test.each([
  ["no key, as 0.1.0 stored it", undefined],
  ["a key that this version lacks", { key: "check.ended", params: { cause: { key: "from.the_future" } } }],
  ["a parameter missing", { key: "check.ended" }],
  ["damage", { key: "check.ended", params: { cause: null } }],
])("a text with %s shows its English", (_, i18n) => {
  expect(inChinese({ message: "The check passed.", i18n })).toBe("The check passed.");
});

test("outside text in a row of sentences keeps its spaces", () => {
  const row = worded(["One.", "Two。", t("session.turn_stopped"), "", "Three."]);
  expect(row.message).toBe("One. Two。 The turn was stopped. Three.");
  expect(inChinese(row)).toBe("One. Two。这一轮已停止。Three.");
});

test("each entry of the catalogue is in use, and its Chinese is Chinese", () => {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) =>
    /^(?!protocol.texts\W).*\.tsx?$/.test(path),
  );
  const source = files.map((path) => readFileSync(join("src", path), "utf8")).join("\n");
  expect(Object.keys(catalogue()).filter((key) => !source.includes(`"${key}"`))).toEqual([]);
  const untranslated = Object.values(catalogue()).filter(({ zh }) => ENGLISH_PROSE.test(zh.replace(/longhaul.*/, "")));
  expect(untranslated).toEqual([]);
});

test("the type checker refuses a missing translation, an unknown key and a wrong parameter", () => {
  const from = (path) => JSON.stringify(resolve("src/protocol", path));
  const right = [
    `import { t } from ${from("text.ts")};`,
    `import { defineTexts } from ${from("texts/define.ts")};`,
    't("goal.no_todo", { id: t("check.passed") });',
    'defineTexts(() => ({ a: { en: "{x} {y}", zh: "{x}" } }));',
  ];
  const wrong = [
    'defineTexts(() => ({ a: { en: "A" } }));',
    'defineTexts(() => ({ a: { en: "{x}", zh: "{y}" } }));',
    't("no.such_key");',
    't("goal.no_todo");',
    't("goal.no_todo", { todo: "a" });',
    't("goal.no_todo", { id: undefined });',
    't("check.passed", { id: "a" });',
  ];
  const config = { extends: resolve("tsconfig.json"), compilerOptions: { types: [] }, include: ["uses.ts"] };
  const cwd = scratchFolder({ "uses.ts": [...right, ...wrong].join("\n"), "tsconfig.json": JSON.stringify(config) });
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc], { cwd, encoding: "utf8" });
  const lines = [...stdout.matchAll(/^uses\.ts\((\d+),/gm)].map(([, line]) => Number(line));
  expect(lines).toEqual(wrong.map((_, index) => right.length + index + 1));
});
