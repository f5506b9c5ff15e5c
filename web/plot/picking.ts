/** Finding points: under the pointer, by their row, and next in order. */
import type { Action, Figure, Points, Selection } from "../engine/view";
import { coordinateText, type Frame } from "./axes";
import { contains } from "./shapes";

export interface Picked {
  mark: Points;
  index: number;
}

export const pointMarks = (figure: Figure): Points[] =>
  figure.marks.filter((mark) => mark.kind === "points");

const exists = ({ mark, index }: Picked) => Number.isFinite(mark.x[index] + mark.y[index]);

/** The nearest point within reach. Of two at one place, the one drawn on top. */
export function pointNear(figure: Figure, axes: Frame, x: number, y: number, reach: number) {
  let nearest: Picked | undefined;
  let least = reach ** 2;
  for (const mark of pointMarks(figure).filter((points) => points.id || points.names)) {
    for (let index = 0; index < mark.x.length; index++) {
      const px = axes.x(mark.x[index]);
      if (!(Math.abs(px - x) <= reach)) continue;
      const py = axes.y(mark.y[index]);
      const distance = (px - x) ** 2 + (py - y) ** 2;
      if (distance <= least && contains(axes.box, px, py)) {
        [nearest, least] = [{ mark, index }, distance];
      }
    }
  }
  return nearest;
}

export function pointOf(figure: Figure, selection: Selection | null): Picked | undefined {
  if (!selection) return undefined;
  return pointMarks(figure)
    .filter((mark) => mark.id === selection.id)
    .map((mark) => ({ mark, index: selection.index }))
    .find(exists);
}

/** The selectable point after (1) or before (−1) this one, from left to right and round again. */
export function neighbour(figure: Figure, from: Picked | undefined, direction: 1 | -1) {
  const marks = pointMarks(figure).filter((mark) => mark.id);
  const isBefore = (a: Picked, b: Picked) => {
    const order =
      a.mark.x[a.index] - b.mark.x[b.index] ||
      marks.indexOf(a.mark) - marks.indexOf(b.mark) ||
      a.index - b.index;
    return direction * order < 0;
  };
  let first: Picked | undefined;
  let next: Picked | undefined;
  for (const mark of marks) {
    for (let index = 0; index < mark.x.length; index++) {
      const point = { mark, index };
      if (!exists(point)) continue;
      if (!first || isBefore(point, first)) first = point;
      if (from && isBefore(from, point) && (!next || isBefore(point, next))) next = point;
    }
  }
  return next ?? first;
}

export const nameOf = ({ mark, index }: Picked): string =>
  mark.names?.[index] || `${mark.editable || mark.excluded ? "Row" : "Point"} ${index + 1}`;

export const isExcluded = ({ mark, index }: Picked): boolean => !!mark.excluded?.includes(index);

export function placeOf(figure: Figure, { mark, index }: Picked): string {
  const [x, y] = mark.values ?? [mark.x, mark.y];
  return `(${coordinateText(figure.x, x[index])}, ${coordinateText(figure.y, y[index])})`;
}

/** The figure with its dragged points where the pointer has them, ahead of Python's reply. */
export function withMoves(figure: Figure, moves: Action[]): Figure {
  const marks = figure.marks.map((mark) => {
    if (mark.kind !== "points" || !mark.drag) return mark;
    const own = moves.filter((move) => move.id === mark.id);
    if (own.length === 0) return mark;
    const moved = { ...mark, x: mark.x.slice(), y: mark.y.slice() };
    for (const { index, x, y } of own as unknown as Record<string, number>[]) {
      if (exists({ mark, index })) [moved.x[index], moved.y[index]] = [x, y];
    }
    return moved;
  });
  return marks.some((mark, i) => mark !== figure.marks[i]) ? { ...figure, marks } : figure;
}
