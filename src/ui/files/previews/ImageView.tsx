import { ZoomIn } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { IconButton } from "../../kit/Button.tsx";
import { text } from "../strings.ts";
import { Footer, NoPreview, Pager, Scroller } from "./parts.tsx";

/** An SVG in an `img` runs no script and loads nothing. */
export function ImageView({ url, name }: { url: string; name: string }): ReactNode {
  const [size, setSize] = useState<string | null>("");
  const [isActual, setIsActual] = useState(false);
  if (size === null) return <NoPreview>{text.badImage}</NoPreview>;
  return (
    <>
      <Scroller className="preview-image" data-enlarged={isActual}>
        <img
          src={url}
          alt={name}
          onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
          onError={() => setSize(null)}
        />
      </Scroller>
      <Footer>
        <span className="spacer">{size}</span>
        <IconButton
          icon={ZoomIn}
          label={text.actualSize}
          aria-pressed={isActual}
          onClick={() => setIsActual(!isActual)}
        />
      </Footer>
    </>
  );
}

type PageViewProps = {
  url: string;
  text: string;
  pages: number;
  shown?: number;
  wanted?: number;
  onTurn(page: number): void;
};

/** One page of a PDF. Its text is there for screen readers. */
export function PageView({ url, text: words, pages, shown = 1, wanted = 1, onTurn }: PageViewProps): ReactNode {
  const [isEnlarged, setIsEnlarged] = useState(false);
  const page = Math.min(wanted, pages);
  const turn = (to: number): void => onTurn(Math.max(1, Math.min(pages, to)));

  /** A key turns the page once it has no further to scroll. */
  function onKeyDown({ key, currentTarget: box }: KeyboardEvent): void {
    const atEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
    if ((key === "ArrowRight" && !isEnlarged) || (key === "PageDown" && atEnd)) turn(page + 1);
    if ((key === "ArrowLeft" && !isEnlarged) || (key === "PageUp" && box.scrollTop === 0)) turn(page - 1);
  }

  return (
    <>
      <Scroller showing={shown} className="preview-page" data-enlarged={isEnlarged} onKeyDown={onKeyDown}>
        <img src={url} alt={text.pageNumber(Math.min(shown, pages))} />
        <p className="screen-reader-only">{words.replace(/^\[Page \d+\]/, "")}</p>
      </Scroller>
      <Footer>
        <Pager label={text.page} at={page} previous={page - 1} next={page < pages ? page + 1 : undefined} onGo={turn}>
          {text.ofPages(pages)}
        </Pager>
        <span className="spacer" />
        <IconButton
          icon={ZoomIn}
          label={text.zoom}
          aria-pressed={isEnlarged}
          onClick={() => setIsEnlarged(!isEnlarged)}
        />
      </Footer>
    </>
  );
}
