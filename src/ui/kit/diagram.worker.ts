import mermaid from "mermaid";

export type Drawing = { light: string; dark: string; width: number; height: number };

const FONT = 'Arial, "Liberation Sans", "PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC", sans-serif';

/** Only its colour ties a slice or a series to its name. Each shows on either background, and under dark text. */
const SERIES = "#6b9be8 #e8a04f #5fb98a #e57f7a #a98be0 #56b8c9 #c9b83f #e08bc0 #9aa0a8 #b98d68 #9fc45c #b5c9f0".split(
  " ",
);

/** It would take the width of a window, and shrink until it cannot be read. */
const GANTT = { useWidth: 680, axisFormat: "%y/%m/%d" };

/** Greys like the window's own, since colour there means state. A mind map's words have the colour of the border. */
const THEMES = {
  light: {
    theme: "redux",
    greys: { mainBkg: "#f5f5f3", nodeBorder: "#686b72", lineColor: "#686b72", background: "#ffffff" },
  },
  dark: {
    theme: "redux-dark",
    greys: { mainBkg: "#26282b", nodeBorder: "#93969d", lineColor: "#93969d", background: "#1b1c1e" },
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
    ...Object.fromEntries(SERIES.map((color, at) => [`pie${at + 1}`, color])),
    pieOpacity: 1,
    pieStrokeColor: greys.background,
    pieOuterStrokeWidth: 0,
    pieSectionTextColor: "#1b1c1e",
    pieTitleTextSize: "17px",
    xyChart: { plotColorPalette: SERIES.join() },
  };
  const { svg, width, height } = await mermaid.render("diagram", source, {
    config: { theme, themeVariables, gantt: GANTT },
  });
  return { url: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}

async function draw(source: string): Promise<Drawing> {
  const { url, ...size } = await render(source, "light");
  return { ...size, light: url, dark: (await render(source, "dark")).url };
}

addEventListener("message", async ({ data }: MessageEvent<string>) => postMessage(await draw(data).catch(() => null)));
