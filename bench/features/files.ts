// The Files pane in real Chromium, and what the window loads before its first paint.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pdf, xlsx } from "../../test/files/document-samples.ts";
import { launchChromium } from "../../test/support/browser.ts";
import { timeUntil } from "../support/frames.ts";
import { saveModel, serve } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";

/** The scripts and styles that `index.html` named before the window had previews, diagrams and mathematics. */
const EARLIER_BYTES = 1_180_131;
const ROUNDS = 5;
/** How long a person takes to find a file in the list. The reader starts meanwhile. */
const LOOK_MS = 1500;

const cellsOf = (row: number) => [`item-${row}`, ...Array.from({ length: 7 }, (_, column) => row * (column + 1))];
const cellXml = (cell: string | number) =>
  typeof cell === "string" ? `<c t="inlineStr"><is><t>${cell}</t></is></c>` : `<c><v>${cell}</v></c>`;
const rows = Array.from({ length: 100_000 }, (_, row) => cellsOf(row));
const FILES = {
  "200-pages.pdf": pdf(Array.from({ length: 200 }, (_, page) => `item-${page}`)),
  "100000-rows.xlsx": xlsx(rows.map((cells) => `<row>${cells.map(cellXml).join("")}</row>`).join("")),
  "100000-rows.csv": rows.join("\n"),
};

/** Each time has an engine and a page of its own, so that nothing is left from the last. */
async function firstPage(name: keyof typeof FILES, lookMs: number) {
  using place = newPlace();
  writeFileSync(join(place.workspace, name), FILES[name]);
  saveModel(place.home, "http://127.0.0.1:1");
  await using engine = await serve(place);
  await engine.api["session/create"]({ workspace: place.workspace });
  await using page = await browser.newPage({ viewport: { width: 1100, height: 720 }, locale: "en-US" });
  await page.goto(engine.address);
  await page.getByRole("button", { name: "Files", exact: true }).click();
  const row = page.getByRole("treeitem", { name });
  await row.waitFor();
  await page.waitForTimeout(lookMs);
  return await timeUntil(page, () => row.click(), ".files-preview", "item-0");
}

await using browser = await launchChromium();
const lines = [["First page, median, ms", `Chosen after ${LOOK_MS} ms`, "Chosen at once", "Target"]];
for (const name of Object.keys(FILES) as (keyof typeof FILES)[]) {
  const medians = [];
  for (const lookMs of [LOOK_MS, 0]) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await firstPage(name, lookMs));
    medians.push(figure(median(times)));
  }
  lines.push([name, ...medians, "500"]);
}
console.log(table(lines));

const named = readFileSync("dist/ui/index.html", "utf8").match(/assets\/[^"]+/g) ?? [];
const bytes = named.reduce((sum, path) => sum + statSync(join("dist/ui", path)).size, 0);
const growth = (100 * (bytes / EARLIER_BYTES - 1)).toFixed(1);
console.log(
  `\nFirst load: ${figure(bytes)} bytes, ${growth}% over ${figure(EARLIER_BYTES)}. The target is 10% at most.`,
);
