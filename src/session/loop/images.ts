import { factsOf } from "../../model/index.ts";
import { IMAGE_LIMITS, reportOf } from "../../protocol/index.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { Turn } from "./turn.ts";

const CANNOT_SEE = "[The image is not shown: this model cannot see images.]";

/** Fits a result's images to the model, and tells it of those that it is not shown. */
export async function withShownImages(result: ToolResult, turn: Turn): Promise<ToolResult> {
  if (!result.images?.length) return result;
  const { images, notes } =
    factsOf(turn.model).images === false ? { images: [], notes: [CANNOT_SEE] } : await fitted(result.images, turn);
  const hasNothing = result.text === "" && images.length === 0;
  return { ...result, images, text: [result.text, ...notes].join("\n").trim(), failed: result.failed || hasNothing };
}

async function fitted(given: Buffer[], { signal }: Turn): Promise<{ images: Buffer[]; notes: string[] }> {
  const { imageForModel } = await import("../../workspace/index.ts");
  const images: Buffer[] = [];
  const notes: string[] = [];
  for (const [index, bytes] of given.entries()) {
    try {
      const fit = await imageForModel(bytes, signal);
      if (images.length + fit.images.length > IMAGE_LIMITS.perMessage) {
        notes.push(`[The last ${given.length - index} of ${given.length} images are not shown: there are too many.]`);
        break;
      }
      images.push(...fit.images);
      notes.push(fit.text);
    } catch (error) {
      signal.throwIfAborted();
      notes.push(`[${reportOf(error).message}]`);
    }
  }
  return { images, notes };
}
