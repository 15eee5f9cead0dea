import { type CSSProperties, createElement, type ReactNode, useState } from "react";
import type { DocxElement, DocxNode } from "../../../protocol/index.ts";
import { Empty } from "../../kit/Empty.tsx";
import { text } from "../strings.ts";
import { withMarks } from "./marks.ts";
import { wordNotes } from "./notes.ts";
import { chunksOf, Footer, Scroller, WhenNear } from "./parts.tsx";

const CHUNK_BLOCKS = 100;
const PIXELS_PER_POINT = 4 / 3;

export function DocxView({ blocks, isStart }: { blocks: DocxNode[]; isStart?: boolean }): ReactNode {
  return (
    <>
      <Scroller>
        {blocks.length === 0 && <Empty>{text.emptyDocument}</Empty>}
        <div className="preview-prose preview-document preview-docx markdown">
          {chunksOf(blocks, CHUNK_BLOCKS).map((chunk, index) => (
            <WhenNear key={index} height={chunk.length * 40} now={index === 0}>
              {chunk.map(draw)}
            </WhenNear>
          ))}
        </div>
      </Scroller>
      <Footer>{isStart ? text.onlyStart : text.noPages}</Footer>
    </>
  );
}

function draw(node: DocxNode, key: number): ReactNode {
  if (typeof node === "string") return node;
  if ("note" in node) return <small key={key}>{withMarks(wordNotes(node.note))}</small>;
  if ("picture" in node) return <Picture key={key} {...node} />;
  const { tag, children, look, label, ...attributes } = node;
  const props = { key, style: look && styleOf(look), ...attributes };
  const inside = children.map(draw);
  if (tag === "hr") return <hr key={key} />;
  if (tag === "a") return createElement(tag, { ...props, target: "_blank", rel: "noreferrer noopener" }, inside);
  if (tag === "table")
    return (
      <div key={key} className="preview-table">
        <table>
          <tbody>{inside}</tbody>
        </table>
      </div>
    );
  if (!label) return createElement(tag, props, inside);
  return createElement(tag, { ...props, className: "preview-item" }, <span>{label} </span>, <span>{inside}</span>);
}

function Picture({ picture, alt, width }: Extract<DocxNode, { picture: string }>): ReactNode {
  const [broken, setBroken] = useState("");
  if (picture === broken || !picture) return <small>{`[${text.pictureLeftOut}${alt && `: ${alt}`}]`}</small>;
  return (
    <img
      src={picture}
      alt={alt}
      width={width && Math.round(width * PIXELS_PER_POINT)}
      onError={() => setBroken(picture)}
    />
  );
}

/** The document's colours keep their hue, and get a lightness that can be read in either theme. */
function styleOf({ size, color, fill, align, indent }: NonNullable<DocxElement["look"]>): CSSProperties {
  return {
    fontSize: size && `clamp(12px, ${size}pt, 24px)`,
    color: color && `light-dark(oklch(from #${color} min(l, 0.52) c h), oklch(from #${color} max(l, 0.78) c h))`,
    background: fill && `oklch(from #${fill} 0.6 c h / 14%)`,
    textAlign: align,
    marginLeft: indent && `clamp(0px, ${indent}pt, 40%)`,
  };
}
