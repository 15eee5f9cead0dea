import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { openWindow } from "../support/browser.ts";
import { fails, says } from "../support/model.ts";

const configIn = (home: string) => JSON.parse(readFileSync(join(home, "config.json"), "utf8"));
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

async function openSettings(page: Page, tab: string) {
  await page.getByRole("main").waitFor();
  await page.keyboard.press("Control+,");
  await page.getByRole("tab", { name: tab }).click();
}

async function choose(page: Page, select: string, option: string) {
  await page.getByRole("combobox", { name: select }).click();
  await page.getByRole("option", { name: option }).click();
}

test("a model is checked field by field, tested with a named cause, saved and removed", async () => {
  const { page, home, model } = await openWindow({ script: [fails(401, { message: "Unknown key" }), says("OK")] });
  await openSettings(page, "Models");
  await press(page, "Add a model");
  await page.getByText("whether Longhaul counts is unconfirmed").waitFor();
  await page.getByLabel("API key").fill("meant-for-the-first-service");
  await choose(page, "Service", "Other");
  expect(await page.getByLabel("API key").inputValue()).toBe("");

  await press(page, "Save and use");
  await page.getByText("starts with http:// or https://").waitFor();
  await page.getByLabel("Base URL").fill(`${model.url}/chat/completions`);
  await page.getByText("Leave out /chat/completions").waitFor();
  await page.getByLabel("Base URL").fill(model.url);
  await page.getByLabel("Model", { exact: true }).fill("second");
  await page.getByLabel("API key").fill(" sk-wrong-key-123 ");
  await press(page, "Test connection");
  await page.getByRole("alert").getByText("The service refused the API key.").waitFor();
  expect(model.headers[0]?.authorization).toBe("Bearer sk-wrong-key-123");

  await page.getByLabel("API key").fill("");
  await press(page, "Price, context budget and options");
  await page.getByLabel("Context budget").fill("400,000");
  await page.getByLabel("Request options").fill('{"max_tokens": 9}');
  await page.getByLabel("Input", { exact: true }).fill("2");
  await page.getByText("Enter a price").waitFor();
  await page.getByLabel("Output").fill("8.5");
  await press(page, "Test connection");
  await page.getByText(/^Answered in/).waitFor();
  await press(page, "Save and use");
  await page.getByRole("radio", { name: /^second/, checked: true }).waitFor();
  expect(configIn(home).profiles.second).toEqual({
    baseUrl: model.url,
    model: "second",
    contextCharLimit: 400_000,
    options: { max_tokens: 9 },
    price: { currency: "USD", input: 2, cached: 2, output: 8.5 },
  });

  await page.getByRole("radio", { name: /^scripted/ }).click();
  await page.getByRole("radio", { name: /^scripted/, checked: true }).waitFor();
  await press(page, "Remove second");
  await press(page, "Remove");
  await page.getByRole("radio", { name: /^second/ }).waitFor({ state: "detached" });
  expect(Object.keys(configIn(home).profiles)).toEqual(["test"]);
});

test("a local server's models can be listed", async () => {
  const server = createServer((_, response) => response.end('{"data":[{"id":"qwen3:8b"},{"id":"gemma3"}]}'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { page } = await openWindow();
  await openSettings(page, "Models");
  await press(page, "Add a model");
  await choose(page, "Service", "Ollama");
  await page.getByLabel("Base URL").fill(`http://127.0.0.1:${server.address().port}/v1`);
  await press(page, "List models");
  await page.getByText("The server has 2 models.").waitFor();
  expect(await page.getByLabel("Model", { exact: true }).inputValue()).toBe("qwen3:8b");
});

test("limits, shell and encoding are saved, and bad values are refused by name", async () => {
  const { page, home } = await openWindow({ config: { maxReadChars: 7 } });
  await openSettings(page, "Limits");
  await page.getByRole("tabpanel").getByText("A running turn keeps its configuration.").waitFor();
  await page.getByLabel("Steps in a turn").fill("2.5");
  await page.getByText("Enter a whole number above zero.").waitFor();
  expect(await page.getByRole("button", { name: "Save" }).isDisabled()).toBe(true);
  await page.getByLabel("Steps in a turn").fill("１２０");
  await page.getByLabel("Length of a file read").fill("");
  await page.keyboard.press("Enter");
  await page.getByRole("tabpanel").getByText("Saved").waitFor();
  expect(configIn(home).maxSteps).toBe(120);
  expect(await page.getByLabel("Length of a file read").inputValue()).toBe("50,000");

  const budget = page.getByLabel("Context budget");
  expect(await budget.getAttribute("placeholder")).toBe("Automatic");
  for (const [typed, saved] of [
    ["100000", 100_000],
    ["", undefined],
  ] as const) {
    await budget.fill(typed);
    await page.keyboard.press("Enter");
    await expect.poll(() => configIn(home).contextCharLimit).toBe(saved);
    await page.getByRole("tabpanel").getByText("Saved").waitFor();
  }

  await page.getByRole("tab", { name: "Shell and files" }).click();
  await choose(page, "Shell", "bash");
  await page.getByLabel("Legacy encoding").fill("klingon");
  await press(page, "Save");
  await page.getByRole("alert").getByText("klingon").waitFor();
  await page.getByLabel("Legacy encoding").fill("gb18030");
  await press(page, "Save");
  await page.getByRole("tabpanel").getByText("Saved").waitFor();
  expect(configIn(home)).toMatchObject({ shell: "bash", legacyEncoding: "gb18030" });
});

test("language and theme change at once, and last", async () => {
  const { page } = await openWindow();
  await openSettings(page, "Appearance");
  await choose(page, "Theme", "Dark");
  await choose(page, "Language", "中文");
  await page.getByRole("tab", { name: "外观" }).waitFor();
  await page.reload();
  await page.locator("html[lang=zh][data-theme=dark]").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(18, 19, 20)");
});

test("a broken config.json shows its fault, is left alone, and can be read again once mended", async () => {
  const broken = '{"maxSteps": "many"}';
  const { page, home } = await openWindow({ prepare: ({ home }) => writeFileSync(join(home, "config.json"), broken) });
  await openSettings(page, "Limits");
  const alert = page.getByRole("dialog").getByRole("alert");
  expect(await alert.innerText()).toMatch(/config\.json.*maxSteps/s);
  expect(readFileSync(join(home, "config.json"), "utf8")).toBe(broken);

  writeFileSync(join(home, "config.json"), '{"maxSteps": 9}');
  await alert.getByRole("button", { name: "Read it again" }).click();
  expect(await page.getByLabel("Steps in a turn").inputValue()).toBe("9");
});

test("a config.json that is mended in an editor is read again on coming back to the window", async () => {
  const { page, home } = await openWindow();
  const good = JSON.stringify(configIn(home));
  writeFileSync(join(home, "config.json"), "{ oops");
  await page.reload();
  await openSettings(page, "Models");
  await page.getByText("is not valid JSON").waitFor();
  writeFileSync(join(home, "config.json"), good);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.getByRole("dialog").getByText("scripted").first().waitFor();
});
