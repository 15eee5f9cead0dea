import { common, createLowlight } from "lowlight";

const lowlight = createLowlight(common);

export type HighlightJob = { code: string; language: string };
export type Highlighted = ReturnType<typeof lowlight.highlight>;

addEventListener("message", ({ data, ports }: MessageEvent<HighlightJob>) => {
  const tree = lowlight.registered(data.language) ? lowlight.highlight(data.language, data.code) : undefined;
  ports[0]?.postMessage(tree);
});
