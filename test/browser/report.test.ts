import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { batch, calls, type ModelRequest, type Reply, says } from "../support/model.ts";
import { openChat } from "./chat.ts";

const SAMPLES = join(import.meta.dirname, "../files/documents");

/** A model that knows only what its requests hold, so each fact in the report has come the whole way. */
function writer({ messages }: ModelRequest, index: number): Reply {
  const seen = messages.map(({ content }) => content).join("\n");
  const fact = (pattern: RegExp) => pattern.exec(seen)?.[1];
  const report = (terms: string) =>
    calls("write_document", {
      path: "report.docx",
      markdown: `# 采购报告 Purchase report\n\n| Item | Cost |\n|---|---|\n| Paper | ${fact(/^Paper,(\d+)/m)} |\n\n${terms}\n`,
    });
  const terms = `Payment is due in ${fact(/inserted by Seller: (\d+)/)} days.`;
  const attached = [...seen.matchAll(/^\[Attached file: (.+)\]$/gm)];
  return [
    batch(...attached.map(([, path]) => ["read_file", { path }] as [string, object])),
    report(terms),
    says("The report is in report.docx."),
    report(`${fact(/^> \+ (Payment.*)\.$/m)}, ${fact(/^Add: (.*)/m)}.`),
    says("I have revised it."),
  ][index];
}

test("a dropped docx and xlsx become a report, which is previewed, commented on and revised", {
  timeout: 120_000,
}, async () => {
  const { page, box, say, button, transcript, workspace } = await openChat({ script: writer });
  const dropped = ["contract.docx", "costs.xlsx"].map((name) => ({
    name,
    bytes: [...readFileSync(join(SAMPLES, name))],
  }));
  await box.evaluate((field, files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    field.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
  }, dropped);
  for (const { name } of dropped) await button(`Remove ${name}`).waitFor();
  await say("Write a report on these.");
  await page.locator(".diff-added", { hasText: "Payment is due in 15 days." }).waitFor();
  await button("Allow this turn").click();

  await transcript.getByRole("article").last().getByRole("link", { name: "report.docx", exact: true }).click();
  const preview = page.getByRole("complementary", { name: "Files" });
  await preview.getByRole("heading", { name: "采购报告 Purchase report" }).waitFor();
  await preview.getByRole("cell", { name: "120" }).waitFor();

  await button("Review").click();
  const file = page.getByRole("main").getByRole("region", { name: "report.docx" });
  await file.locator(".diff-added", { hasText: "Payment is due" }).getByRole("button").click();
  await page.keyboard.type("Add: as the seller proposed");
  await button("Send to the agent").click();
  await button("Allow this turn").click();
  await transcript.getByText("I have revised it.").waitFor();

  const revised = "Payment is due in 15 days, as the seller proposed.";
  await preview.getByText(revised).waitFor();
  await transcript
    .getByRole("region", { name: "Summary of this turn" })
    .nth(1)
    .getByRole("button", { name: "Review" })
    .click();
  expect(await file.locator("mark").textContent()).toBe(", as the seller proposed");
  await preview.getByRole("button", { name: "Close" }).click();
  await file.getByRole("button", { name: "Preview the document as it is now" }).click();
  await preview.getByText(revised).waitFor();
  const saved = unzipSync(readFileSync(join(workspace, "report.docx")));
  expect(strFromU8(saved["word/document.xml"])).toContain(revised);
});
