import { numeral } from "./numerals.ts";
import { child, children, descendants, setting, type Xml } from "./xml.ts";

/** Gives the label of a list's next item. Without a `level`, the paragraph's style chooses one. */
export type NextLabel = (list: string, level: string | undefined, style: string | undefined) => string;

/** Counts as Word does: lists that share a definition share its count, until one of them says where to start again. */
export function listCounter(numbering: Xml | undefined): NextLabel {
  const lists = new Map(children(numbering, "num").map((list) => [list.attrs.numId, list]));
  const definitions = children(numbering, "abstractNum");
  const countsOf = new Map<Xml, number[]>();
  const restarted = new Set<Xml>();

  function definitionOf(list: Xml | undefined): Xml | undefined {
    const own = definitions.find(({ attrs }) => attrs.abstractNumId === setting(list, "abstractNumId"));
    const style = setting(own, "numStyleLink");
    return (style && definitions.find((each) => setting(each, "styleLink") === style)) || own;
  }

  return (id, givenLevel, style) => {
    const list = lists.get(id);
    const definition = definitionOf(list);
    if (!list || !definition) return "";
    const at = (nodes: Xml[], depth: number): Xml | undefined =>
      nodes.find(({ attrs }) => Number(attrs.ilvl) === depth);
    const levels = [...descendants(list, "lvl"), ...children(definition, "lvl")];
    const overrideAt = (depth: number): Xml | undefined =>
      child(at(children(list, "lvlOverride"), depth), "startOverride");
    const startAt = (depth: number): number =>
      Number(overrideAt(depth)?.attrs.val ?? setting(at(levels, depth), "start") ?? 0);

    const ofStyle = style ? levels.find((each) => setting(each, "pStyle") === style) : undefined;
    const depth = Number(givenLevel ?? ofStyle?.attrs.ilvl ?? 0);
    const level = at(levels, depth);
    if (!level) return "";

    const counts = countsOf.get(definition) ?? [];
    countsOf.set(definition, counts);
    const override = overrideAt(depth);
    const last = override && !restarted.has(override) ? undefined : counts[depth];
    if (override) restarted.add(override);
    counts[depth] = last === undefined ? startAt(depth) : last + 1;
    for (let above = 0; above < depth; above++) counts[above] ??= startAt(above);
    for (let below = depth + 1; below < counts.length; below++) {
      if (depth < Number(setting(at(levels, below), "lvlRestart") ?? below)) delete counts[below];
    }

    const formatAt = (shown: number): string | undefined =>
      child(level, "isLgl") ? "decimal" : setting(at(levels, shown), "numFmt");
    const pattern = setting(level, "numFmt") === "bullet" ? "-" : (setting(level, "lvlText") ?? "");
    const label = pattern.replace(/%(\d)/g, (_, nth) =>
      numeral(counts[nth - 1] ?? startAt(nth - 1), formatAt(nth - 1)),
    );
    return label && `${"  ".repeat(depth)}${label} `;
  };
}
