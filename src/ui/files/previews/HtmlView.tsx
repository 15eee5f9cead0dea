import { type ReactNode, useEffect, useState } from "react";
import type { FilePreview } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { baseName } from "../../i18n/format.ts";
import { decodedPath } from "../../kit/file-links.ts";
import { text } from "../strings.ts";
import { besideFile, Footer } from "./parts.tsx";

/** The frame's policy stops every load, but not the look-up or connection that a browser makes ahead of one. */
const REMOVED = "script, link, meta, base, iframe, frame, object, embed, set, animate";
const MAX_BORROWED = 50;

type HtmlViewProps = { html: string; session: string; path: string };

/**
 * The frame runs no script, so it can share our origin, which lets us fill it. Its page has a policy of its own, from
 * the server, which allows inline styles and no network.
 */
export function HtmlView({ html, session, path }: HtmlViewProps): ReactNode {
  const [frame, setFrame] = useState<Document | null>(null);

  useEffect(() => {
    const view = frame?.defaultView;
    if (!view) return;
    let isCurrent = true;
    // The frame's own parser is under the frame's policy.
    const page = new view.DOMParser().parseFromString(html, "text/html");
    void borrowFiles(page, session, path).then(() => {
      if (!isCurrent) return;
      disarm(page);
      const { scrollX, scrollY } = view;
      frame.documentElement.replaceWith(page.documentElement);
      view.scrollTo(scrollX, scrollY);
    });
    return () => {
      isCurrent = false;
    };
  }, [frame, html, session, path]);

  return (
    <>
      <iframe
        className="preview-frame"
        title={baseName(path)}
        src="./frame.html"
        sandbox="allow-same-origin"
        onLoad={({ currentTarget }) => setFrame(passKeysOn(currentTarget))}
      />
      <Footer>{text.noScripts}</Footer>
    </>
  );
}

/** Esc and the window's shortcuts work while the focus is in the frame. */
function passKeysOn(frame: HTMLIFrameElement): Document | null {
  frame.contentDocument?.addEventListener("keydown", (event) => {
    if (!frame.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
  return frame.contentDocument;
}

/** Puts in the pictures and style sheets that lie beside the page. The engine refuses any outside the session's folders. */
async function borrowFiles(page: Document, session: string, file: string): Promise<void> {
  async function previewAt(address: string | null): Promise<FilePreview | undefined> {
    const path = besideFile(file, decodedPath(address?.replace(/[?#].*/, "") ?? ""));
    return path ? api["files/preview"]({ session, path }).catch(() => undefined) : undefined;
  }

  const elements = [...page.querySelectorAll("link[rel~=stylesheet], img[src]:not([src^='data:'])")];
  await Promise.all(
    elements.slice(0, MAX_BORROWED).map(async (element) => {
      const isImage = element.localName === "img";
      const found = await previewAt(element.getAttribute(isImage ? "src" : "href"));
      if (isImage && found?.kind === "image") element.setAttribute("src", found.url);
      if (isImage || found?.kind !== "text") return;
      const media = element.getAttribute("media") ?? "";
      element.replaceWith(Object.assign(page.createElement("style"), { textContent: found.text, media }));
    }),
  );
}

function disarm(page: Document): void {
  for (const element of page.querySelectorAll(REMOVED)) element.remove();
  for (const element of page.querySelectorAll("*")) {
    for (const attribute of [...element.attributes]) {
      const isAddress = /^(href|src|srcset|ping|action|formaction|poster|background)$/.test(attribute.localName);
      const isLocal = /^(#|data:image\/)/.test(attribute.value);
      if (isAddress && !isLocal) element.removeAttributeNode(attribute);
    }
  }
}
