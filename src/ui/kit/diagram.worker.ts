import mermaid from "mermaid";

export type Drawing = { light: string; dark: string; width: number; height: number };

const FONT = 'Arial, "Liberation Sans", "PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC", sans-serif';

/** Greys like the window's own, since colour there means state. */
const THEMES = {
  light: {
    theme: "redux",
    greys: { mainBkg: "#f5f5f3", nodeBorder: "#93969d", lineColor: "#686b72", background: "#ffffff" },
  },
  dark: {
    theme: "redux-dark",
    greys: { mainBkg: "#26282b", nodeBorder: "#686b72", lineColor: "#93969d", background: "#1b1c1e" },
  },
} as const;

async function render(
  source: string,
  name: keyof typeof THEMES,
): Promise<{ url: string; width: number; height: number }> {
  const { theme, greys } = THEMES[name];
  const themeVariables = {
    ...greys,
    signalColor: greys.lineColor,
    fontFamily: FONT,
    strokeWidth: 1,
    dropShadow: "none",
  };
  const { svg, width, height } = await mermaid.render("diagram", source, { config: { theme, themeVariables } });
  return { url: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}

async function draw(source: string): Promise<Drawing> {
  const { url, ...size } = await render(source, "light");
  return { ...size, light: url, dark: (await render(source, "dark")).url };
}

addEventListener("message", async ({ data }: MessageEvent<string>) => postMessage(await draw(data).catch(() => null)));
