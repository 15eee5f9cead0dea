// A plot is a unit square, which the browser stretches. Each point has an equal share of its width, so that a night's
// pause does not squeeze the work.

/** The middle of a point's share. */
export function xOf(index: number, count: number): number {
  return (index + 0.5) / count;
}

export function indexAt(x: number, count: number): number {
  return Math.max(0, Math.min(count - 1, Math.floor(x * count)));
}

/** The round number at the top of an axis that reaches all the values. Its half is round too. */
export function ceilingOf(values: number[]): number {
  const most = values.reduce((a, b) => Math.max(a, b), 0) || 1;
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * ([1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8].find((times) => times * unit >= most) ?? 10);
}

/** One SVG path for any number of points: a level step for each. */
export function stepsOf(values: number[], ceiling: number): string {
  const y = (value = 0): string => (1 - value / ceiling).toFixed(4);
  const steps = values.map((value, index) => `V${y(value)}H${((index + 1) / values.length).toFixed(5)}`);
  return `M0 ${y(values[0])}${steps.join("")}`;
}

/** A short stroke at the top, for each of these points. */
export function ticksOf(indexes: number[], count: number): string {
  return indexes.map((index) => `M${xOf(index, count).toFixed(5)} 0v0.05`).join("");
}
