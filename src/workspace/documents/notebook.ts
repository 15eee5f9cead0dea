import type { Node } from "jsonc-parser";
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

/** Outputs, attachments and the state of widgets are all stored under their media type. */
function bulkyValues(node: Node | undefined): [string, Node][] {
  const [key, value] = node?.type === "property" ? (node.children ?? []) : [];
  const type = String(key?.value);
  if (!value || !/^(image|audio|video|application)\/|^text\/html$/.test(type)) {
    return node?.children?.flatMap(bulkyValues) ?? [];
  }
  return type.startsWith("image/") || value.length > MAX_RICH_OUTPUT_CHARS ? [[type, value]] : [];
}
