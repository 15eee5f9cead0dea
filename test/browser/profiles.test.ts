import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWindow } from "../support/browser.ts";
import { calls, fails, says } from "../support/model.ts";

test("a probe turns unknown into yes or no, and the default preset is saved with its options", async () => {
  const { page, home, model } = await openWindow({ script: [says("1"), calls("ping"), fails(400)] });
  await page.getByRole("button", { name: "Settings" }).click();
  const facts = page.getByRole("region", { name: "What scripted can do" });
  await facts.getByText("Not probed yet").waitFor();
  expect(model.requests).toEqual([]);
  await facts.getByRole("button", { name: "Probe" }).click();
  await facts.getByText("It answered in").waitFor();
  expect(await facts.innerText()).toMatch(/Tool calls\s+Yes\s+Image input\s+No\s+Reasoning\s+Unknown/);

  await page.getByRole("button", { name: "Add a model" }).click();
  const route = await page.getByLabel("Base URL").inputValue();
  await page.getByLabel("Base URL").fill(route.replace("/plan", ""));
  await page.getByText("may bill another key by the token").waitFor();
  await page.getByLabel("Base URL").fill(model.url);
  await page.getByText("Use the plan's own key").waitFor({ state: "detached" });
  await page.getByLabel("Base URL").fill(route);
  await page.getByText("whether Longhaul counts is unconfirmed").waitFor();
  await page.getByRole("button", { name: "Save and use" }).click();
  await page.getByText("256K / 256K").waitFor();
  const { profiles } = JSON.parse(readFileSync(join(home, "config.json"), "utf8"));
  expect(profiles["doubao-seed-2.1-pro"]).toMatchObject({ baseUrl: route, options: { max_tokens: 32_000 } });
});

test("a saved model at another spelling of its address is updated, and keeps its key and settings", async () => {
  const { page, home, model, api } = await openWindow({ script: [says("1"), says("2")] });
  const mine = { baseUrl: model.url, model: "mine", contextCharLimit: 9000, options: { max_tokens: 50 } };
  await api["model/save"]({ name: "first", profile: mine, apiKey: "the-key" });
  await page.getByRole("button", { name: "Settings" }).click();

  for (const opener of ["Add a model", "Edit first"]) {
    await page.getByRole("button", { name: opener }).click();
    await page.getByLabel("Base URL").fill(`${model.url}/`);
    await page.getByLabel("Model", { exact: true }).fill("mine");
    await page.getByRole("button", { name: "Test connection" }).click();
    await page.getByText(/^Answered in/).waitFor();
    await page.getByRole("button", { name: "Save and use" }).click();
    await page.getByRole("button", { name: "Add a model" }).waitFor();
    const { profiles } = JSON.parse(readFileSync(join(home, "config.json"), "utf8"));
    expect([profiles.first, profiles.mine]).toEqual([mine, undefined]);
  }
  expect(model.headers.map(({ authorization }) => authorization)).toEqual(["Bearer the-key", "Bearer the-key"]);
});
