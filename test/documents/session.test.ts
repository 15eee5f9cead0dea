import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Transformer } from "@napi-rs/image";
import { expect, test } from "vitest";
import { pdf } from "../files/document-samples.ts";
import { startCli } from "../support/cli.ts";
import { startApp } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { batch, calls, says } from "../support/model.ts";
import { startSession } from "../support/session.ts";
import { documentBench } from "./bench.ts";
import { CHART } from "./samples.ts";

const write = (args) => calls("write_document", { path: "a.docx", ...args });

test("the approval shows the change in the document's text, and a revision needs no more after a restart", async () => {
  const script = [
    write({ markdown: "# Plan\n\nShip in May" }),
    says("Done."),
    write({ markdown: "# Plan\n\nShip in June" }),
    says("Done."),
  ];
  const app = await startSession(script, { approve: () => ({ allow: true }) });
  await app.turn("Write");
  await app.restart();
  await app.turn("Revise");
  expect(app.approvals[1].preview).toMatchObject({ kind: "diff", path: "a.docx" });
  expect(app.approvals[1].preview.diff).toContain(" # Plan\n \n-Ship in May\n+Ship in June\n");
  expect(app.results()[1].detail).toEqual({
    kind: "change",
    path: "a.docx",
    change: "edited",
    added: 1,
    removed: 1,
    chars: 21,
  });
  app.expectAccounted();
  expect(JSON.stringify(app.model.requests[0].tools)).not.toContain('"type":[');
});

test("an image or a source outside the workspace asks, even when writes are allowed", async () => {
  const other = scratchFolder({ "chart.svg": CHART, "notes.md": "Private" });
  const image = `![](${join(other, "chart.svg")})`;
  const script = [{ markdown: image }, { source: "inner.md" }, { source: join(other, "notes.md") }].flatMap((args) => [
    write(args),
    says("No."),
  ]);
  const app = await startSession(script, { files: { "inner.md": image }, approve: () => ({ allow: false }) });
  for (const text of ["One", "Two", "Three"]) await app.turn(text, { allowWrites: true });
  expect(app.approvals.map(({ reason }) => reason.code)).toEqual(Array(3).fill("outside_workspace"));
  expect(existsSync(join(app.workspace, "a.docx"))).toBe(false);
});

test("nothing of a source that may not be read reaches the model, not even in an error", async () => {
  const other = scratchFolder({ "a.txt": "Hidden words", "a.md": "![](/Hidden/name.png)" });
  const script = [{ path: "a.xlsx", source: join(other, "a.txt") }, { source: join(other, "a.md") }].flatMap((args) => [
    write(args),
    says("No."),
  ]);
  const app = await startSession(script, { approve: () => ({ allow: false }) });
  for (const text of ["One", "Two"]) await app.turn(text, { allowWrites: true });
  expect(app.approvals).toHaveLength(2);
  expect(app.model.bodies.join()).not.toContain("Hidden");

  const unattended = await startSession(script);
  for (const text of ["One", "Two"]) await unattended.turn(text, { allowWrites: true });
  expect(unattended.model.bodies.join()).not.toContain("Hidden");
});

test("an image that the source gains during the approval is not read", async () => {
  const app = await startSession([write({ source: "a.md" }), says("No.")], {
    files: { "a.md": "Words", "chart.svg": CHART },
    approve() {
      writeFileSync(join(app.workspace, "a.md"), "![](chart.svg)");
      return { allow: true };
    },
  });
  await app.turn("Write");
  expect(app.results()[0].content).toContain("chart.svg was added just now");
});

test("one reply can write a chart, its source and the document, in a lane", async () => {
  const reply = batch(
    ["write_file", { path: "chart.svg", content: CHART }],
    ["write_file", { path: "a.md", content: "# 报告\n\n![](chart.svg)" }],
    ["write_document", { path: "a.pdf", source: "a.md" }],
  );
  const cli = await startCli([reply, says("Done.")]);
  expect((await cli.run(["run", "--yes", "--lane", "Write"])).status).toBe(0);
  expect(existsSync(join(cli.workspace, "a.pdf"))).toBe(false);
  expect((await cli.run(["apply"])).status).toBe(0);
  expect(readFileSync(join(cli.workspace, "a.pdf"), "latin1")).toMatch(/^%PDF.*\/Subtype \/Image/s);
});

test("undo brings back the person's document", async () => {
  const theirs = documentBench();
  await theirs.write({ path: "a.docx", markdown: "Their words" });
  const script = [calls("read_file", { path: "a.docx" }), write({ markdown: "Mine", replace: true }), says("Done.")];
  const cli = await startCli(script, { "a.docx": theirs.bytes("a.docx") });
  const now = () => readFileSync(join(cli.workspace, "a.docx"));
  await cli.run(["run", "--yes", "Replace it"]);
  expect(now()).not.toEqual(theirs.bytes("a.docx"));
  expect((await cli.run(["undo", "--yes"])).status).toBe(0);
  expect(now()).toEqual(theirs.bytes("a.docx"));
});

test("a PDF's page is drawn, with the same pixels in a preview as for a model", async () => {
  const files = { "a.pdf": pdf(["Plain words"]) };
  const { api, session } = await startApp({ files });
  const { url } = await api["files/preview"]({ session, path: "a.pdf" });
  const { images } = await documentBench(files).run("read_file", { path: "a.pdf", page: 1 });
  const shown = await new Transformer(Buffer.from(url.split(",")[1], "base64")).rawPixels();
  expect(shown.some((level) => level < 128)).toBe(true);
  expect(shown.equals(await new Transformer(images[0]).rawPixels())).toBe(true);
});
