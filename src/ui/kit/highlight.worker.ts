import { common, createLowlight } from "lowlight";

const lowlight = createLowlight(common);

export type HighlightJob = { code: string; language: string; byLine?: true };
export type Highlighted = ReturnType<typeof lowlight.highlight>;
export type Token = [text: string, className?: string];

function tokensByLine(tree: Highlighted): Token[][] {
  const lines: Token[][] = [[]];
  function visit(node: Highlighted["children"][number], className?: string): void {
    if (node.type === "element") {
      for (const child of node.children) visit(child, [node.properties.className].flat().join(" "));
    } else if (node.type === "text") {
      for (const [at, text] of node.value.split("\n").entries()) {
        if (at > 0) lines.push([]);
        if (text) lines.at(-1)?.push([text, className]);
      }
    }
  }
  for (const node of tree.children) visit(node);
  return lines;
}

addEventListener("message", ({ data, ports }: MessageEvent<HighlightJob>) => {
  const tree = lowlight.registered(data.language) ? lowlight.highlight(data.language, data.code) : undefined;
  ports[0]?.postMessage(tree && data.byLine ? tokensByLine(tree) : tree);
});
