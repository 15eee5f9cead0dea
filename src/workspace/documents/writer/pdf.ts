import pdfmake from "pdfmake";
import type { Content, ContentText, CustomTableLayout, TFontDictionary } from "pdfmake/interfaces.js";
import {
  type Block,
  CELL_PADDING,
  COLORS,
  fitted,
  headingStyle,
  INDENT,
  isShortRow,
  PAGE,
  SIZES,
  type Span,
  type Table,
  TEXT_WIDTH,
  tableLayout,
  titleOf,
} from "./blocks.ts";
import { missingGlyphs, runsByFont } from "./fonts.ts";

/** `room` is the width that there is, and `gap` the space after a paragraph. `fonts` and `missing` are gathered on the way. */
type Scope = { room: number; gap: number; bold?: boolean; fonts: TFontDictionary; missing: Set<string> };

const GAP = 8;
/** A heading goes to the next page unless this much fits below it. */
const ROOM_AFTER_HEADING = 56;

const color = (name: keyof typeof COLORS): string => `#${COLORS[name]}`;

/** A `draft` is only to be looked at, so it may show a box for a character that no font has. */
export async function packPdf(blocks: Block[], draft?: { isLandscape: boolean }): Promise<Uint8Array> {
  const room = draft?.isLandscape ? PAGE.height - 2 * PAGE.margin : TEXT_WIDTH;
  const scope: Scope = { room, gap: GAP, fonts: {}, missing: new Set() };
  const content = contentOf(blocks, scope);
  if (scope.missing.size > 0 && !draft) throw missingGlyphs(scope.missing);

  const font = textOf([{ text: "1" }], scope)[0]?.font;
  pdfmake.setFonts(scope.fonts);
  pdfmake.setUrlAccessPolicy(() => false);
  pdfmake.setLocalAccessPolicy((path) => Object.keys(scope.fonts).some((name) => name.startsWith(path)));
  const lineBox = { lineHeight: 1.55, lineHeightMode: "css" };
  const footer = (page: number, pages: number): Content =>
    pages > 1 && !draft
      ? {
          text: `${page} / ${pages}`,
          alignment: "center",
          fontSize: SIZES.footer,
          color: color("quiet"),
          marginTop: 22,
        }
      : "";
  return pdfmake
    .createPdf({
      info: { title: titleOf(blocks), creator: "Longhaul" },
      pageSize: "A4",
      pageOrientation: draft?.isLandscape ? "landscape" : "portrait",
      pageMargins: PAGE.margin,
      defaultStyle: { font, fontSize: SIZES.body, color: color("text"), ...lineBox },
      content,
      footer,
    })
    .getBuffer();
}

function contentOf(blocks: Block[], scope: Scope): Content[] {
  return blocks.map((block, index) => blockOf(block, scope, index === 0));
}

function blockOf(block: Block, scope: Scope, isFirst: boolean): Content {
  const { room, gap } = scope;
  switch (block.type) {
    case "heading": {
      const { size, before, after } = headingStyle(block.level);
      const text = textOf(block.spans, { ...scope, bold: true });
      const outline = { outline: true, outlineText: titleOf([block]) };
      const heading = { text, fontSize: size, lineHeight: 1.3, color: color("accent"), ...outline };
      const spacer: Content = { canvas: [{ type: "rect", x: 0, y: 0, w: 0, h: ROOM_AFTER_HEADING, strokeOpacity: 0 }] };
      const kept: Content = { stack: [heading, spacer], unbreakable: true, marginTop: isFirst ? 0 : before };
      return { stack: [kept], marginBottom: after - ROOM_AFTER_HEADING };
    }
    case "paragraph":
      return { text: textOf(block.spans, scope), alignment: block.align, margin: [block.indent ?? 0, 0, 0, gap] };
    case "list": {
      const inner = { ...scope, room: room - INDENT, gap: 3 };
      const items = block.items.map((item) => ({ stack: item.length > 0 ? contentOf(item, inner) : [" "] }));
      const list = block.start === undefined ? { ul: items } : { ol: items, start: block.start };
      return { ...list, markerColor: color("quiet"), margin: [6, 0, 0, gap - inner.gap] };
    }
    case "quote": {
      const stack = contentOf(block.blocks, { ...scope, room: room - INDENT, gap: 3 });
      return boxed({ stack, color: color("quiet") }, scope, { vLineWidth: (at) => (at === 0 ? 2.5 : 0) });
    }
    case "code": {
      const text = textOf([{ text: block.text || " ", code: true }], scope);
      const code = { text, fontSize: SIZES.code, lineHeight: 1.45, preserveLeadingSpaces: true };
      return boxed(code, scope, { fillColor: () => color("fill"), paddingTop: () => 6, paddingBottom: () => 6 });
    }
    case "image": {
      const { type, data } = block.picture;
      const image = `data:image/${type};base64,${data.toString("base64")}`;
      return { image, ...fitted(block.picture, room), alignment: "center", margin: [0, gap / 2, 0, gap] };
    }
    case "table":
      return tableOf(block, scope);
    case "rule":
      return {
        canvas: [{ type: "line", x1: 0, y1: 0, x2: room, y2: 0, lineWidth: 0.5, lineColor: color("line") }],
        margin: [0, gap, 0, 1.5 * gap],
      };
    case "pageBreak":
      return { text: "", pageBreak: "after" };
  }
}

function boxed(content: Content, { room, gap }: Scope, look: CustomTableLayout): Content {
  const none = (): number => 0;
  const side = (): number => INDENT / 2;
  const plain = {
    hLineWidth: none,
    vLineWidth: none,
    vLineColor: color("line"),
    paddingLeft: side,
    paddingRight: side,
  };
  return {
    table: { widths: [room - INDENT], body: [[content]] },
    layout: { ...plain, ...look },
    marginBottom: gap + 2,
  };
}

function tableOf(table: Table, scope: Scope): Content {
  const { widths, size, padding } = tableLayout(table, scope.room);
  const rooms = widths.map((width) => width - 2 * padding);
  const body = table.rows.map((row, index) =>
    row.map((cell, at) => ({ stack: contentOf(cell, { ...scope, room: rooms[at] ?? 0, gap: 0, bold: index === 0 }) })),
  );
  // The library loses what does not fit on one page of a row that it must keep whole or repeat.
  const isShort = table.rows.every((row) => isShortRow(row, widths, size));
  return {
    table: { widths: rooms, body, headerRows: isShort ? 1 : 0, dontBreakRows: isShort },
    fontSize: size,
    lineHeight: 1.4,
    layout: {
      hLineWidth: (at) => (at === 0 ? 0 : at === 1 ? 1 : 0.5),
      hLineColor: (at) => color(at === 1 ? "accent" : "line"),
      vLineWidth: () => 0,
      fillColor: (row) => (row === 0 ? color("fill") : null),
      paddingLeft: () => padding,
      paddingRight: () => padding,
      paddingTop: () => CELL_PADDING.y,
      paddingBottom: () => CELL_PADDING.y,
    },
    margin: [0, 2, 0, scope.gap + 4],
  };
}

function textOf(spans: Span[], scope: Scope): ContentText[] {
  return spans.flatMap((given) => {
    const span = { ...given, bold: given.bold || scope.bold };
    return runsByFont(span.text, span).flatMap(({ text, face }): ContentText[] => {
      if (!face) {
        for (const character of text) scope.missing.add(character);
        return textOf([{ ...span, text: text.replace(/./gu, "□") }], scope);
      }
      const font = face.path + (face.member ?? "");
      // The library's types lack this way to name one font of a collection.
      scope.fonts[font] ??= { normal: face.member ? ([face.path, face.member] as never) : face.path };
      const { link, sup, sub, strike } = span;
      return [
        {
          text,
          font,
          sup,
          sub,
          ...(link && { link, color: color("link") }),
          ...(strike && { decoration: "lineThrough" }),
        },
      ];
    });
  });
}
