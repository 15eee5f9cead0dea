import { chmodSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import iconv from "iconv-lite";
import { expect, onTestFinished, test, vi } from "vitest";
import { docx, paragraph, pdf } from "../files/document-samples.ts";
import { startApp } from "../support/engine.ts";
import { scratchFolder } from "../support/folder.ts";
import { calls, says } from "../support/model.ts";

async function startFiles(scene) {
  const app = await startApp(scene);
  const { api, session } = app;
  return { ...app, preview: (path: string, part = {}) => api["files/preview"]({ session, path, ...part }) };
}

test("nothing outside the session's folders is listed, read or handed over, until its folder is added", async () => {
  const { api, session, workspace, home, preview } = await startFiles({ files: { "a.txt": "mine" } });
  const other = scratchFolder({ "b.txt": "theirs" });
  symlinkSync(other, join(workspace, "door"), "junction");
  const outside = [join(other, "b.txt"), "door/b.txt", "door", "..", join(home, "config.json")];
  for (const method of ["files/list", "files/info", "files/preview", "files/open", "files/reveal"]) {
    for (const path of outside) await expect(api[method]({ session, path })).rejects.toMatchObject({ code: "refused" });
  }
  expect(await preview(join(workspace, "a.txt"))).toMatchObject({ text: "mine" });
  await api["policy/allow"]({ workspace, kind: "folder", text: other });
  expect(await preview("door/b.txt")).toMatchObject({ text: "theirs" });
});

test("a session that works in a copy shows the copy, also by the workspace's path", async () => {
  const { api, session, workspace, turn, preview } = await startFiles({
    files: { "a.txt": "a" },
    script: [calls("write_file", { path: "new.txt", content: "made" }), says("Done.")],
  });
  await api["copy/use"]({ session, on: true });
  await api["session/mode"]({ session, mode: "auto" });
  await turn(session, "Write.");
  expect(await api["files/list"]({ session, path: "" })).toMatchObject({
    place: "copy",
    entries: [{ name: "a.txt" }, { name: "new.txt" }],
  });
  expect(await preview(join(workspace, "new.txt"))).toMatchObject({ text: "made" });
  expect((await api["changes/list"]({ session })).total).toMatchObject([{ path: "new.txt" }]);
  await api["copy/discard"]({ session });
  expect(await api["files/list"]({ session, path: "" })).toMatchObject({
    place: "workspace",
    entries: [{ name: "a.txt" }],
  });
});

test("CSV gives the same cells however it was saved", async () => {
  const rows = [
    ["名称", "金额"],
    ["办公用品和设备的采购费用", "1,5"],
    ["我们在北京的两个\n会议", "2,25"],
  ];
  const saved = (separator: string, end: string) =>
    rows
      .map(
        (row) =>
          row.map((cell) => (/\n/.test(cell) || cell.includes(separator) ? `"${cell}"` : cell)).join(separator) + end,
      )
      .join("");
  const files = {
    "plain.csv": saved(",", "\n"),
    "bom.CSV": `\uFEFF${saved(";", "\r\n")}`,
    "mac.csv": saved(",", "\r"),
    "wide.csv": iconv.encode(saved("\t", "\r\n"), "utf-16le", { addBOM: true }),
    "gbk.csv": iconv.encode(saved(",", "\r\n"), "gbk"),
    "declared.csv": `sep=:\r\n${saved(":", "\r\n")}`,
  };
  const { preview } = await startFiles({ files: { ...files, "bare.csv": "1,5;2,5\n3,5;4,5\n" } });
  for (const name of Object.keys(files))
    expect(
      (await preview(name)).rows.map(({ cells }) => cells),
      name,
    ).toEqual(rows);
  expect((await preview("bare.csv", { from: 2 })).rows).toEqual([{ number: 2, hidden: false, cells: ["3,5", "4,5"] }]);
});

test("a file that cannot be shown names its cause, and the next one still shows", async () => {
  const ole = Buffer.from("d0cf11e0", "hex");
  const { preview, workspace } = await startFiles({
    files: {
      "torn.docx": docx(paragraph("Hello")).subarray(0, 90),
      "locked.xlsx": Buffer.concat([ole, Buffer.from("EncryptedPackage", "utf16le")]),
      "old.docx": ole,
      "torn.ipynb": '{"cells": [',
      "empty.pdf": "",
      "huge.pdf": "%PDF",
      "program.bin": Buffer.of(1, 0, 0, 0),
      "good.pdf": pdf(["one", "two"]),
      "costs.xlsx": readFileSync("test/files/documents/costs.xlsx"),
      "long.log": "line\n".repeat(300_000),
    },
  });
  truncateSync(join(workspace, "huge.pdf"), 60 * 2 ** 20);
  const causes = {
    "torn.docx": "damaged",
    "locked.xlsx": "password",
    "old.docx": "old_format",
    "torn.ipynb": "damaged",
    "empty.pdf": "empty",
    "huge.pdf": "too_large",
    "program.bin": "binary",
    "gone.md": "missing",
  };
  for (const [name, cause] of Object.entries(causes))
    await expect(preview(name), name).rejects.toMatchObject({ i18n: { key: `preview.${cause}` } });
  expect(await preview("good.pdf", { page: 9 })).toMatchObject({ pages: 2, text: expect.stringContaining("two") });
  expect((await preview("costs.xlsx", { from: 4 })).rows[0]).toMatchObject({ number: 4, cells: ["Rate", "12.5%"] });
  expect(await preview("long.log")).toMatchObject({ kind: "text", isStart: true });
});

test.runIf(process.platform === "linux")("Open hands over a document, and nothing that could run", async () => {
  const runnable = {
    "run.sh": "echo",
    "run.bat": "echo",
    "app.desktop": "[Desktop Entry]",
    "page.html": "<p>",
    "shape.svg": "<svg/>",
    "macro.docm": "PK",
    "script.txt": "#!/bin/sh\n",
    "launcher.pdf": "[Desktop Entry]\nExec=true",
  };
  const name = "-a $(b) 报告.pdf";
  const { api, session, workspace } = await startFiles({ files: { ...runnable, [name]: pdf(["one"]) } });
  symlinkSync("run.sh", join(workspace, "link.pdf"));
  const bin = scratchFolder({ "xdg-open": '#!/bin/sh\nprintf "%s\\n" "$@" >> "$0.log"' });
  chmodSync(join(bin, "xdg-open"), 0o755);
  vi.stubEnv("PATH", bin + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());

  for (const path of [...Object.keys(runnable), "link.pdf"])
    await expect(api["files/open"]({ session, path }), path).rejects.toMatchObject({ code: "refused" });
  await api["files/open"]({ session, path: name });
  await api["files/reveal"]({ session, path: "run.sh" });
  const handed = () => readFileSync(join(bin, "xdg-open.log"), "utf8");
  await expect.poll(handed).toBe(`${join(workspace, name)}\n${workspace}\n`);

  writeFileSync(join(bin, "xdg-open"), "#!/bin/sh\nexit 3");
  await expect(api["files/open"]({ session, path: name })).rejects.toThrow("no program that opens");
});
