// How soon a diff of 10,000 lines shows in the window, from the click on its file, in real Chromium.
import { randomUUID } from "node:crypto";
import { launchChromium } from "../../test/support/browser.ts";
import { calls, says, startModel } from "../../test/support/model.ts";
import { timeUntil } from "../support/frames.ts";
import { saveModel, serve } from "../support/longhaul.ts";
import { newPlace, writeText } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

const ROUNDS = 7;

const code = (count: number, isChanged = (_: number) => false) =>
  Array.from({ length: count }, (_, at) => `let v${at} = ${isChanged(at) ? "cost" : "price"};\n`).join("");

/** Each has 10,000 added and removed lines. */
const CASES = [
  { name: "A new file", path: "added.ts", after: code(10_000, () => true) },
  { name: "Every line rewritten", path: "rewritten.ts", before: code(5000), after: code(5000, () => true) },
  {
    name: "Every other line changed",
    path: "dense.ts",
    before: code(10_000),
    after: code(10_000, (at) => at % 2 === 0),
  },
  { name: "5,000 hunks", path: "hunks.ts", before: code(40_000), after: code(40_000, (at) => at % 8 === 0) },
];

using place = newPlace();
const { workspace, home } = place;
writeText(workspace, "next/a.txt", "small\n");
for (const { path, before, after } of CASES) {
  if (before) writeText(workspace, path, before);
  writeText(workspace, `next/${path}`, after);
}
await using model = await startModel([calls("shell", { command: "cp next/* ." }), says("Done.")]);
saveModel(home, model.url);
await using engine = await serve(place);
const { id: session } = await engine.api["session/create"]({ workspace });
await engine.api["session/mode"]({ session, mode: "auto" });
await engine.api["turn/send"]({ session, text: "Use the cost", key: randomUUID() });

await using browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1500, height: 900 }, locale: "en-US" });
await page.goto(engine.address);
await page.getByRole("button", { name: "Review", exact: true }).click();
const open = (path: string) => page.getByRole("treeitem", { name: path }).click();

const rows = [];
for (const { name, path } of CASES) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await open("a.txt");
    await page.locator(".diff-added", { hasText: "small" }).waitFor();
    times.push(await timeUntil(page, () => open(path), ".diff-added", "v0 = cost"));
    await page.locator(".diff-added .hljs-keyword").first().waitFor();
  }
  rows.push([name, figure(times[0]), figure(median(times)), "500"]);
}
console.log(table([["10,000 changed lines", "First time, ms", "Median, ms", "Target"], ...rows]));
