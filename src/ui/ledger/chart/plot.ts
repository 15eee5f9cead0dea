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

/** About one for each pixel. More would only be slower to paint. */
const MAX_STEPS = 800;

/** An SVG path with a level step for each point. Points that share a step show as the range that they span. */
export function stepsOf(values: number[], ceiling: number): string {
  const y = (value = 0): string => (1 - value / ceiling).toFixed(4);
  const stride = Math.ceil(values.length / MAX_STEPS);
  let path = `M0 ${y(values[0])}`;
  for (let start = 0; start < values.length; start += stride) {
    const shared = values.slice(start, start + stride);
    const levels = new Set([Math.max(...shared), Math.min(...shared)]);
    const ordered = [...levels].sort((a, b) => shared.indexOf(a) - shared.indexOf(b));
    path += `${ordered.map((level) => `V${y(level)}`).join("")}H${((start + shared.length) / values.length).toFixed(4)}`;
  }
  return path;
}

/** A short stroke at the top, for each of these points. */
export function ticksOf(indexes: number[], count: number): string {
  return indexes.map((index) => `M${xOf(index, count).toFixed(5)} 0v0.05`).join("");
}
