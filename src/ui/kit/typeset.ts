import katex from "katex";
import "katex/dist/katex.min.css";

const MAX_CHARS = 5000;

/** Undefined if it is not TeX that KaTeX reads. Without `trust` it makes no link, image or class of the writer's choice. */
export function typeset(tex: string, displayMode: boolean): Element | undefined {
  // A macro can multiply its argument past what the window could draw.
  if (tex.length > MAX_CHARS || /\\([egx]?def|(re)?newcommand|providecommand)\b/.test(tex)) return undefined;
  const template = document.createElement("template");
  try {
    const html = katex.renderToString(tex, { displayMode, trust: false, strict: false, maxSize: 20 });
    // The page's policy forbids `style` attributes, but lets a script set styles.
    template.innerHTML = html.replaceAll(' style="', ' data-style="');
  } catch {
    return undefined;
  }
  const whole = document.importNode(template.content, true);
  for (const element of whole.querySelectorAll<HTMLElement>("[data-style]")) {
    element.style.cssText = element.dataset.style ?? "";
  }
  return whole.children[0];
}
