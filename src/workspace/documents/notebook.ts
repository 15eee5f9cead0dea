import type { Node } from "jsonc-parser";
import { Failure } from "../../protocol/index.ts";
import { describeSize } from "../files/file.ts";

const MAX_RICH_OUTPUT_CHARS = 4000;

/** A notebook's own JSON, so that what is read can be edited, with a note in place of each picture or bulky output. */
export async function notebookText(json: string): Promise<string> {
  const { parseTree } = await import("jsonc-parser");
  let text = "";
  let done = 0;
  for (const [type, { offset, length }] of bulkyValues(parseTree(json))) {
    text += `${json.slice(done, offset)}<${describeSize(length)} of ${type} left out>`;
    done = offset + length;
  }
  return text + json.slice(done);
}

/** Writing back what was read would lose the pictures, and leave JSON that Jupyter cannot open. */
export function refuseNotes(path: string, json: string): void {
  if (!/(?<!\\)": *<[^<>\n]+ left out>/.test(json)) return;
  throw new Failure(
    "bad_input",
    `${path} would get a "left out" note in place of its data. Use edit_file on the cells.`,
  );
}

/** Outputs, attachments and the state of widgets are all stored under their media type. */
function bulkyValues(node: Node | undefined): [string, Node][] {
  const [key, value] = node?.type === "property" ? (node.children ?? []) : [];
  const type = String(key?.value);
  if (!value || !/^(image|audio|video|application)\/|^text\/html$/.test(type)) {
    return node?.children?.flatMap(bulkyValues) ?? [];
  }
  return type.startsWith("image/") || value.length > MAX_RICH_OUTPUT_CHARS ? [[type, value]] : [];
}
