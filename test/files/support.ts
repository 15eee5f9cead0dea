import { readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { readTools, writeTools } from "../../src/session/tools/files.ts";
import { toolBench } from "../support/tool.ts";

export function fileTools(files = {}, settings = {}) {
  const bench = toolBench([...readTools, ...writeTools], files, settings);
  const at = (path: string) => join(bench.workspace, path);
  return {
    ...bench,
    at,
    bytes: (path: string) => readFileSync(at(path)),
    disk: (path: string) => readFileSync(at(path), "utf8"),
  };
}

export const COMMENT = "这是配置文件，请不要修改下面的设置";

const CONFIG = `# ${COMMENT}\r\nx=1\r\n`;

export const encodedConfigs = {
  "gbk.ini": Buffer.from(iconv.encode(CONFIG, "gbk")),
  "utf16.ini": Buffer.from(`\uFEFF${CONFIG}`, "utf16le"),
  "utf8.ini": Buffer.from(`\uFEFF${CONFIG}`),
};
