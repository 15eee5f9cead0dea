import { factsOf } from "../../model/index.ts";
import { IMAGE_LIMITS, reportOf } from "../../protocol/index.ts";
import { imageKind } from "../ledger/images.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { Turn } from "./turn.ts";

/** Keeps those of a result's images that the model can take, and tells it of the others. */
export async function withShownImages(result: ToolResult, { model }: Turn): Promise<ToolResult> {
  const { images: given = [], ...rest } = result;
  if (given.length === 0) return rest;
  if (factsOf(model).images === false)
    return { ...rest, text: `${result.text}\n[The image is not shown: this model cannot see images.]`.trim() };

  const images: Buffer[] = [];
  const notes: string[] = [];
  for (const bytes of given.slice(0, IMAGE_LIMITS.perMessage)) {
    try {
      imageKind(bytes);
      images.push(bytes);
    } catch (error) {
      notes.push(`[An image is not shown. ${reportOf(error).message}]`);
    }
  }
  if (given.length > IMAGE_LIMITS.perMessage)
    notes.push(`[Only the first ${IMAGE_LIMITS.perMessage} of ${given.length} images are shown.]`);
  return { ...rest, images, text: [result.text, ...notes].join("\n").trim() };
}
