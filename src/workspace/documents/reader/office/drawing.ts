import { joinRuns, lines, marksOf, note, oneLine, type Run, tableRow } from "../marks.ts";
import type { Link } from "./archive.ts";
import { formatNumber } from "./cell-format.ts";
import { equationText } from "./equation.ts";
import { numeral } from "./numerals.ts";
import { child, children, descendants, isTrue, type Xml } from "./xml.ts";

/** What a part's links stand for, by id: the text of a chart or diagram, or a web address. */
export type Linked = Map<string | undefined, string>;

export const MERGED_WITH_ABOVE = "[merged with above]";

const NUMBER_FORMATS = {
  alphaLc: "lowerLetter",
  alphaUc: "upperLetter",
  romanLc: "lowerRoman",
  romanUc: "upperRoman",
  circleNum: "decimalEnclosedCircle",
  ea1: "chineseCounting",
};

export async function linkedTexts(links: Link[]): Promise<Linked> {
  const linked: Linked = new Map();
  for (const { id, type, target, part } of links) {
    if (type === "hyperlink") linked.set(id, target);
    if (type === "chart" && part) linked.set(id, chartText(await part.read()));
    if (type === "diagramData" && part) {
      const labels = descendants(await part.read(), "p").map(plainText);
      linked.set(id, note("Diagram", labels.filter(Boolean).join("; ")));
    }
  }
  return linked;
}

/** Shapes, tables, pictures and charts, which the three programs draw alike. */
export function drawingText(node: Xml, linked: Linked): string {
  const inside = (): string => lines(node.children.map((each) => drawingText(each, linked)));
  switch (node.name) {
    case "txBody":
      return bodyText(node, linked);
    case "tr":
      return tableRow(
        children(node, "tc").map((cell) => (isTrue(cell.attrs.vMerge) ? MERGED_WITH_ABOVE : drawingText(cell, linked))),
      );
    case "pic":
      return pictureNote(
        descendants(node, "cNvPr")[0],
        descendants(node, "videoFile", "audioFile").length > 0 ? "Recording" : "Picture",
      );
    case "chart":
      return linked.get(node.link) ?? "[Chart left out]";
    case "relIds":
      return linked.get(node.attrs.dm) || "[Diagram left out]";
    case "oleObj":
    case "contentPart":
      return "[Embedded object left out]";
    case "sp":
      return isTrue(child(node, "nvSpPr", "cNvPr")?.attrs.hidden) ? note("hidden", inside()) : inside();
    default:
      return inside();
  }
}

export function pictureNote(properties: Xml | undefined, kind = "Picture"): string {
  return note(`${kind} left out`, properties?.attrs.descr || properties?.attrs.title) || `[${kind} left out]`;
}

export function plainText(node: Xml | undefined): string {
  return descendants(node, "t", "v")
    .map(({ text }) => text)
    .join("");
}

function bodyText(body: Xml, linked: Linked): string {
  const counts: (number | undefined)[] = [];
  const paragraphs = children(body, "p").map((paragraph) => {
    const text = joinRuns(paragraph.children.map((run) => runOf(run, linked)));
    if (!text.trim()) return "";
    const depth = Math.min(8, Number(child(paragraph, "pPr")?.attrs.lvl ?? 0));
    const numbering = child(paragraph, "pPr", "buAutoNum")?.attrs;
    const count = numbering && (counts[depth] ?? Number(numbering.startAt ?? 1) - 1) + 1;
    counts.length = depth;
    counts[depth] = count;
    const bullet = child(paragraph, "pPr", "buChar") ? "- " : "";
    return "  ".repeat(depth) + (count ? listLabel(count, numbering?.type) : bullet) + text;
  });
  return lines(paragraphs);
}

function listLabel(count: number, scheme = ""): string {
  const number = numeral(count, Object.entries(NUMBER_FORMATS).find(([start]) => scheme.startsWith(start))?.[1]);
  if (scheme.endsWith("ParenBoth")) return `(${number}) `;
  return scheme.endsWith("ParenR") ? `${number}) ` : `${number}. `;
}

function runOf(run: Xml, linked: Linked): Run {
  if (run.name === "br") return { text: "\n", marks: [] };
  const equations = descendants(run, "oMath");
  if (equations.length > 0) return { text: equations.map(equationText).join(" "), marks: [] };
  const { strike = "noStrike", baseline = "0" } = child(run, "rPr")?.attrs ?? {};
  const raised = Number.parseFloat(baseline);
  const marks = marksOf({ struck: strike !== "noStrike", superscript: raised > 0, subscript: raised < 0 });
  const address = linked.get(child(run, "rPr", "hlinkClick")?.link);
  return { text: plainText(run), marks: address ? [...marks, ["[", `](${address})`]] : marks };
}

/** Its kind, its titles, and the numbers that it was last drawn from. */
function chartText(chart: Xml): string {
  const plots = descendants(chart, "plotArea")[0]?.children.filter(({ name }) => name.endsWith("Chart")) ?? [];
  const kinds = plots.map(({ name }) => name.replace("Chart", "")).join(", ");
  const titles = descendants(chart, "title").map(plainText).filter(Boolean);
  const series = descendants(chart, "ser").map((one) => {
    const [labels, values] = [child(one, "cat") ?? child(one, "xVal"), child(one, "val") ?? child(one, "yVal")];
    const names = pointsOf(labels);
    const points = [...pointsOf(values)].map(([at, value]) => (names.has(at) ? `${names.get(at)} = ${value}` : value));
    const source = (node: Xml | undefined): string => descendants(node, "f")[0]?.text ?? "";
    return note(
      `Series ${plainText(child(one, "tx")) || source(child(one, "tx"))}`.trim(),
      points.join("; ") || source(values),
    );
  });
  return lines([`[Chart (${kinds})${titles.length > 0 ? `: ${oneLine(titles.join("; "))}` : ""}]`, ...series]);
}

function pointsOf(data: Xml | undefined): Map<string | undefined, string> {
  const pattern = descendants(data, "formatCode")[0]?.text;
  const points = new Map<string | undefined, string>();
  // Categories of several levels have several points at one index.
  for (const point of descendants(data, "pt")) {
    const text = pattern ? formatNumber(plainText(point), pattern).shown : plainText(point);
    points.set(point.attrs.idx, `${text} ${points.get(point.attrs.idx) ?? ""}`.trim());
  }
  return points;
}
