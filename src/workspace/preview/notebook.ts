import { stripVTControlCharacters } from "node:util";
import { Failure, t } from "../../protocol/index.ts";
import { fieldsOf, listOf, parseJson, textOf } from "../../system/index.ts";

/** A notebook's cells, and the text of their outputs. */
export function notebookMarkdown(json: string): string {
  const { cells, metadata } = fieldsOf(parseJson(json));
  if (!Array.isArray(cells)) throw new Failure("bad_input", t("preview.damaged"));
  const language = /^\w+/.exec(joined(fieldsOf(fieldsOf(metadata).language_info).name))?.[0] ?? "python";
  const blocks = cells.map(fieldsOf).flatMap(({ cell_type, source, outputs }) => {
    if (cell_type === "markdown") return joined(source);
    return [fenced(joined(source), cell_type === "code" ? language : ""), ...listOf(outputs).map(quotedOutput)];
  });
  return blocks.filter(Boolean).join("\n\n");
}

function quotedOutput(output: unknown): string {
  const { text, data, traceback } = fieldsOf(output);
  const words = joined(text ?? fieldsOf(data)["text/plain"]) || listOf(traceback).join("\n");
  return fenced(stripVTControlCharacters(words), "").replace(/^(?=[\s\S])/gm, "> ");
}

/** Text is stored whole, or as a list of its lines. */
function joined(text: unknown): string {
  return Array.isArray(text) ? text.join("") : textOf(text);
}

function fenced(code: string, language: string): string {
  const fence = (code.match(/`{3,}/g) ?? []).reduce((longest, run) => (run < longest ? longest : `${run}\``), "```");
  return code.trim() && `${fence}${language}\n${code.trimEnd()}\n${fence}`;
}
