import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readTools, writeTools } from "../../src/session/tools/files.ts";
import { scratchFolder } from "../support/folder.ts";
import { toolBench } from "../support/tool.ts";

export function documentBench(files = {}) {
  const bench = toolBench([...readTools, ...writeTools], files);
  const tool = writeTools.find(({ name }) => name === "write_document");
  const at = (path) => join(bench.workspace, path);
  return {
    ...bench,
    at,
    exists: (path) => existsSync(at(path)),
    bytes: (path) => readFileSync(at(path)),
    read: (path) => bench.text("read_file", { path }),
    async write(input) {
      const args = await tool.locate(tool.input.parse(input), bench.context, () => {});
      const result = await tool.run(args, bench.context);
      for (const [path, digest] of Object.entries(result.seen)) bench.context.seen.set(path, digest);
      return result.text;
    },
  };
}

export const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });

/** LibreOffice opens the file and saves it in `folder`, in another format or the same. */
export function convert(file, format, folder) {
  const profile = `-env:UserInstallation=${pathToFileURL(scratchFolder())}`;
  output("soffice", profile, "--headless", "--norestore", "--convert-to", format, "--outdir", folder, file);
}
