// What can be told of a form from where its parts lie.

export type Box = { x: number; y: number; width: number; height: number };

/** Something that takes up room in a window. A `label` has its text, and so has a `field` that has a name or `isRelated` to a label. */
export type Placed = { kind: "label" | "field" | "other"; text?: string; box?: Box; isRelated?: boolean };

/** `isBesideSecret`: its own label is in doubt, and may be a password's. */
export type Reading = { label?: string; isBesideSecret: boolean };

type Side = "left" | "above" | "right" | "below";

const ONWARD = { left: "right", above: "below" } as const;
/** A label may reach this far into its field. */
const OVERLAP = 4;
/** A text further above a field than this many of its own heights is not about it. */
const FURTHEST_LINES = 2;

/** Rows from the top, each from the left. What has no place comes last. */
export function inReadingOrder<Item extends { box?: Box }>(items: Item[]): Item[] {
  const placed = items.filter((item): item is Item & { box: Box } => item.box !== undefined);
  const rows: (typeof placed)[] = [];
  for (const item of placed.sort((a, b) => a.box.y - b.box.y)) {
    const row = rows.at(-1);
    if (row?.every(({ box }) => sharesRow(box, item.box))) row.push(item);
    else rows.push([item]);
  }
  return [...rows.flatMap((row) => row.sort((a, b) => a.box.x - b.box.x)), ...items.filter(({ box }) => !box)];
}

/** The label at a field's left, or else the one above it. */
export function readingOf(field: Placed, all: Placed[], isSecret: (text: string) => boolean): Reading {
  if (field.isRelated) return { isBesideSecret: false };
  const next = (from: Placed | undefined, side: Side): Placed | undefined => from && neighbourOf(from, side, all);
  const isLabel = (item: Placed | undefined): boolean => item?.kind === "label";
  const namesSecret = (item: Placed | undefined): boolean => isLabel(item) && isSecret(item?.text ?? "");

  const [left, above] = [next(field, "left"), next(field, "above")];
  const isTaken = next(above, "right")?.kind === "field";
  const label = isLabel(left) ? left : isLabel(above) && !isTaken ? above : undefined;
  if (field.text) return { label: label?.text, isBesideSecret: false };
  if (!label) return { isBesideSecret: all.some(namesSecret) };

  /** Labels and fields that take turns and end with a field show that each label comes before its field. */
  function leadsToField(from: Placed | undefined, side: Side): boolean {
    const itsField = next(from, side);
    const after = next(itsField, side);
    return itsField?.kind === "field" && (!isLabel(after) || leadsToField(after, side));
  }
  const isUnclaimed = (item: Placed | undefined): boolean =>
    namesSecret(item) && !Object.values(ONWARD).some((side) => leadsToField(item, side));
  const isBesideSecret =
    Object.values(ONWARD).some((side) => isUnclaimed(next(field, side))) ||
    (above !== label && namesSecret(above) && !isTaken);
  return { label: label.text, isBesideSecret };
}

function neighbourOf(item: Placed, side: Side, all: Placed[]): Placed | undefined {
  const { box: from } = item;
  let nearest: { other: Placed; gap: number } | undefined;
  for (const other of all) {
    const gap = from && other.box && other !== item ? gapTo(other.box, from, side) : undefined;
    if (gap !== undefined && gap >= -OVERLAP && gap < (nearest?.gap ?? Infinity)) nearest = { other, gap };
  }
  const text = [item, nearest?.other].find((each) => each?.kind === "label")?.box;
  const isFar = (side === "above" || side === "below") && text && (nearest?.gap ?? 0) > text.height * FURTHEST_LINES;
  return isFar ? undefined : nearest?.other;
}

/** Undefined unless the two are in line. */
function gapTo(to: Box, from: Box, side: Side): number | undefined {
  const [first, second] = side === "left" || side === "above" ? [to, from] : [from, to];
  if (side === "left" || side === "right")
    return sharesRow(to, from) && first.x < second.x ? second.x - first.x - first.width : undefined;
  const sharesColumn = to.x < from.x + from.width && from.x < to.x + to.width;
  return sharesColumn && first.y < second.y ? second.y - first.y - first.height : undefined;
}

function sharesRow(a: Box, b: Box): boolean {
  return Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > Math.min(a.height, b.height) / 2;
}
