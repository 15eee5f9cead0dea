import { expect, test } from "vitest";
import { calls, says } from "../support/model.ts";
import { openAfterTurn } from "./after-turn.ts";

const numbers = [0, 1, 2, 3, 4, 5];

test("the chart shows each request's size, cuts and cost, and opens one by pointer or keyboard", async () => {
  const dispatch = calls("subagent", { type: "explore", delivery: "joined", task: "Look" });
  const { page, api, session, turn } = await openAfterTurn({
    config: { contextCharLimit: 4000 },
    files: Object.fromEntries(numbers.map((n) => [`${n}.txt`, `${n}`.repeat(1500)])),
    script: [...numbers.map((n) => calls("read_file", { path: `${n}.txt` })), dispatch, says("Seen.")],
  });
  const { points } = await api["ledger/chart"]({ session });
  const { records } = await api["ledger/page"]({ session, ledger: "context" });
  expect(points.map(({ id, chars }) => [id, chars])).toEqual(records.map(({ id, approx_chars }) => [id, approx_chars]));
  const cuts = records.filter(({ cut }) => cut?.cause === "budget").map(({ id }) => id);
  expect(points.filter(({ cut }) => cut).map(({ id }) => id)).toEqual(cuts);

  const meter = page.getByRole("button", { name: /^Context and cost/ });
  await meter.click();
  await page.getByRole("button", { name: "Show over time" }).click();
  await page.mouse.move(0, 0);
  const chart = page.getByRole("slider", { name: "Requests over time" });
  const opens = (id: string) => page.getByRole("heading", { name: new RegExp(` ${id}$`) }).waitFor();
  await page.getByRole("heading", { name: "Request 8 of 8" }).waitFor();
  // The subagent's replies count, as they do in the header.
  await page.getByText(`${await meter.getByText("$").innerText()} so far`).waitFor();
  await chart.and(page.locator(":focus")).waitFor();
  for (const key of ["Home", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await opens("c2");
  await page.getByText("The exact request to the model").waitFor();

  await page.getByRole("button", { name: "Next cut" }).click();
  await opens(cuts[0]);
  expect(await chart.getAttribute("aria-valuetext")).toMatch(/characters · \$[\d.]+ so far · History was cut$/);
  await chart.click({ position: { x: 2, y: 50 } });
  await opens("c1");

  await turn(session, "Once more");
  await page.getByRole("heading", { name: "Request 1 of 9" }).waitFor();
});

test("a model with no price has a chart of sizes alone", async () => {
  const { page, api, model, session, turn } = await openAfterTurn({});
  await api["model/save"]({ name: "free", profile: { baseUrl: model.url, model: "unlisted" } });
  await turn(session, "Again");
  await page.keyboard.press("Control+Shift+L");
  await page.getByRole("tab", { name: "Chart" }).click();
  await page.getByText("a model's price is not known").waitFor();
  expect(await page.getByText("so far").count()).toBe(0);
});
