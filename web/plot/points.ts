/** Points as symbols, or as shading where they are too many to tell apart. */
import type { Figure, Numbers, Points } from "../engine/view";
import type { Frame } from "./axes";
import { at, contains, type Raster, type Shape, type Stamps } from "./shapes";

export const CROWD = 400;
const MOST_SYMBOLS = 2500;
/** The symbol of a handle. */
export const DIAMOND = 3;
const CELL = 2;
/** A square this many cells wide, with at most `SPARSE` points in it, shows them as symbols. */
const NEIGHBOURHOOD = 8;
const SPARSE = 2;

/** A circle, square, triangle, diamond, inverted triangle or cross, of about the same area. */
export function symbolPath(symbol: number, r: number): string {
  const polygon = (corners: number, turn: number, reach: (corner: number) => number) => {
    const corner = (_: unknown, i: number) => {
      const angle = 2 * Math.PI * (i / corners + turn);
      return at(r * reach(i) * Math.sin(angle), -r * reach(i) * Math.cos(angle));
    };
    return `M${Array.from({ length: corners }, corner).join("L")}Z`;
  };
  return [
    () => `M${-r} 0A${r} ${r} 0 1 0 ${r} 0A${r} ${r} 0 1 0 ${-r} 0Z`,
    () => polygon(4, 1 / 8, () => 1.3),
    () => polygon(3, 0, () => 1.45),
    () => polygon(4, 0, () => 1.35),
    () => polygon(3, 1 / 2, () => 1.45),
    () => polygon(8, 1 / 8, (i) => (i % 2 ? 0.6 : 1.5)),
  ][symbol % 6]();
}

/** Smaller for a crowd, and in a small figure. */
export function radiusOf(mark: Points, { box }: Frame, weight: number): number {
  const count = mark.x.length;
  const forCount = count <= 60 ? 5 : count <= CROWD ? 3.8 : count <= MOST_SYMBOLS ? 2.8 : 2.2;
  const forRoom = Math.min(1, 0.5 + Math.min(box.right - box.left, box.bottom - box.top) / 400);
  return Math.round(2 * Math.max(2, forCount * forRoom * mark.size * weight)) / 2;
}

/** Which of the mark's styles a point has. The last is the mark's own. */
function styleIndex({ groups, styles = [] }: Points, i: number): number {
  return groups && groups[i] >= 0 ? groups[i] : styles.length;
}

export function pointShapes(mark: Points, frame: Frame, weight: number): Shape[] {
  const radius = radiusOf(mark, frame, weight);
  const crowded = mark.x.length > CROWD;
  const stamps = (symbol: number): Stamps => {
    return { kind: "stamps", d: symbolPath(symbol, radius), radius, x: [], y: [] };
  };
  const styles = [...(mark.styles ?? []), [mark.colour, mark.symbol] as const];
  const solids = styles.map(
    ([fill, symbol]): Stamps => ({
      ...stamps(symbol),
      fill,
      opacity: mark.opacity ?? (crowded ? 0.65 : 0.9),
      ...(crowded ? {} : { stroke: "paper", width: 1 }),
    }),
  );
  const hollow: Stamps = { ...stamps(mark.symbol), stroke: "excluded", width: 1.5 * weight };
  const add = (i: number, to = solids[styleIndex(mark, i)]) => {
    const [x, y] = [frame.x(mark.x[i]), frame.y(mark.y[i])];
    if (!contains(frame.box, x, y)) return;
    to.x.push(x);
    to.y.push(y);
  };

  const excluded = new Set(mark.excluded);
  for (const i of excluded) add(i, hollow);
  if (mark.x.length <= MOST_SYMBOLS) {
    for (let i = 0; i < mark.x.length; i++) if (!excluded.has(i)) add(i);
    return [...solids, hollow];
  }
  const { box, columns, alphas, lone } = shadingOf(mark, frame, excluded);
  for (const i of lone) add(i);
  const rasters = alphas.map((alpha, k): Raster => {
    return { kind: "raster", box, columns, alpha, fill: styles[k][0], smooth: false };
  });
  return [...rasters, ...solids, hollow];
}

/** Arrowheads at the edge, for points that have left axes which are being held still. */
export function strayShapes(mark: Points, figure: Figure, frame: Frame, weight: number): Shape[] {
  const radius = radiusOf(mark, frame, weight);
  const { left, right, top, bottom } = frame.box;
  const within = (pixel: number, low: number, high: number) =>
    Math.max(low + radius, Math.min(high - radius, pixel));
  const [up, down, aside] = [2, 4, 3].map((symbol): Stamps => {
    return {
      kind: "stamps",
      d: symbolPath(symbol, radius),
      radius,
      x: [],
      y: [],
      fill: mark.colour,
    };
  });
  for (let i = 0; i < mark.x.length; i++) {
    const x = frame.x(mark.x[i]);
    const y = frame.y(mark.y[i]);
    const belongs = mark.x[i] >= figure.x.min && mark.x[i] <= figure.x.max;
    if (!belongs || Number.isNaN(y) || contains(frame.box, x, y)) continue;
    const to = y < top ? up : y > bottom ? down : aside;
    to.x.push(within(x, left, right));
    to.y.push(within(y, top, bottom));
  }
  return [up, down, aside];
}

type Shading = ReturnType<typeof shade>;
const shadings = new WeakMap<Numbers, { inputs: unknown[]; shading: Shading }[]>();
/** As many as there are plots that may share one column. */
const SHADINGS_KEPT = 6;

/** A large array that has not changed is the same object, so a new view seldom needs new shading. */
function shadingOf(mark: Points, frame: Frame, excluded: Set<number>): Shading {
  const { box, x, y } = frame;
  const places = [box.left, box.right].map(x.invert).concat([box.top, box.bottom].map(y.invert));
  const middle = [x.invert((box.left + box.right) / 2), y.invert((box.top + box.bottom) / 2)];
  const inputs = [mark.x, mark.groups, [Object.values(box), places, middle, [...excluded]].join()];
  const known = shadings.get(mark.y) ?? [];
  const same = known.find((one) => one.inputs.every((input, k) => input === inputs[k]));
  if (same) return same.shading;
  const shading = shade(mark, frame, excluded);
  shadings.set(mark.y, [{ inputs, shading }, ...known].slice(0, SHADINGS_KEPT));
  return shading;
}

/** Shade each small cell by its count, and hand back lone points so that outliers stand out. */
function shade(mark: Points, { box, x, y }: Frame, excluded: Set<number>) {
  const columns = Math.ceil((box.right - box.left) / CELL) + 1;
  const rows = Math.ceil((box.bottom - box.top) / CELL) + 1;
  const counts = new Uint32Array(columns * rows);
  // A cell takes the colour of its last point, so no group lies over the others.
  const owners = new Uint8Array(counts.length);
  const wide = Math.ceil(columns / NEIGHBOURHOOD);
  const nearby = new Uint32Array(wide * Math.ceil(rows / NEIGHBOURHOOD));
  const firstNearby = new Uint32Array(nearby.length * SPARSE);
  const inSight: number[] = [];
  let most = 2;
  for (let i = 0; i < mark.x.length; i++) {
    const px = x(mark.x[i]);
    const py = y(mark.y[i]);
    if (!contains(box, px, py) || (excluded.size > 0 && excluded.has(i))) continue;
    const column = ((px - box.left) / CELL) | 0;
    const row = ((py - box.top) / CELL) | 0;
    most = Math.max(most, ++counts[row * columns + column]);
    if (mark.groups) owners[row * columns + column] = styleIndex(mark, i);
    const square = ((row / NEIGHBOURHOOD) | 0) * wide + ((column / NEIGHBOURHOOD) | 0);
    if (nearby[square] < SPARSE) firstNearby[square * SPARSE + nearby[square]] = i;
    nearby[square]++;
    if (inSight.length <= MOST_SYMBOLS) inSight.push(i);
  }
  const covered = { ...box, right: box.left + columns * CELL, bottom: box.top + rows * CELL };
  // Zoomed far enough in, each point can be drawn after all.
  if (inSight.length <= MOST_SYMBOLS) return { box: covered, columns, alphas: [], lone: inSight };
  const lone: number[] = [];
  nearby.forEach((count, square) => {
    for (let k = 0; count <= SPARSE && k < count; k++) lone.push(firstNearby[square * SPARSE + k]);
  });
  const layers = 1 + (mark.groups ? (mark.styles?.length ?? 0) : 0);
  const alphas = Array.from({ length: layers }, () => new Uint8ClampedArray(counts.length));
  for (let i = 0; i < counts.length; i++) {
    if (counts[i]) alphas[owners[i]][i] = 120 + (135 * Math.log(counts[i])) / Math.log(most);
  }
  return { box: covered, columns, alphas, lone };
}
