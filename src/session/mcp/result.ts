import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { isFields, parseJson } from "../../system/index.ts";
import type { ToolResult } from "../tools/tool.ts";

/** All that a server answered, for the model. */
export function resultOf(result: CallToolResult, mask: (text: string) => string): ToolResult & { failed: boolean } {
  const text = addsData(result) ? `${textOf(result)}\n${JSON.stringify(result.structuredContent)}` : textOf(result);
  const images = result.content.flatMap((block) => imageIn(block) ?? []).map((data) => Buffer.from(data, "base64"));
  return { text: mask(text), failed: result.isError ?? false, ...(images.length > 0 && { images }) };
}

/** What a server said in words, or its data if it said nothing. */
export function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent !== undefined) return JSON.stringify(structuredContent);
  return content.map(describeBlock).join("\n");
}

/** Most servers send the same twice: as JSON in the text, or with the text as the one field of the data. */
function addsData({ content, structuredContent: data }: CallToolResult): boolean {
  if (data === undefined || content.length === 0) return false;
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  const said = [content, texts, texts.map(parseJson), ...texts, ...texts.map(parseJson)];
  const fields = isFields(data) ? Object.values(data) : [];
  const forms = fields.length === 1 ? [data, ...fields] : [data];
  return !forms.some((form) => said.some((part) => isDeepStrictEqual(part, form)));
}

function imageIn(block: ContentBlock): string | undefined {
  if (block.type === "image") return block.data;
  if (block.type !== "resource" || !("blob" in block.resource)) return undefined;
  return block.resource.mimeType?.startsWith("image/") ? block.resource.blob : undefined;
}

function describeBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
      return `[Image: ${block.mimeType}]`;
    case "resource_link":
      return `[Resource ${block.name}: ${block.uri}]`;
    case "resource":
      if ("text" in block.resource) return block.resource.text;
      return imageIn(block) ? `[Image: ${block.resource.uri}]` : `[${block.resource.uri} is binary, and is left out.]`;
    default:
      return `[Content of type ${block.mimeType} is left out.]`;
  }
}
