/** Text in a figure: labels that keep clear of each other, and the title and key above it. */
import type { Figure, Mark } from "../engine/view";
import type { Frame } from "./axes";
import { symbolPath } from "./points";
import {
  at,
  type Box,
  contains,
  type Label,
  lines,
  rectangle,
  type Shape,
  textWidth,
  wrapped,
} from "./shapes";

const overlap = (a: Box, b: Box) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Where a label may go, from its point, best first. */
const DIRECTIONS = [
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
  [1, 0],
  [-1, 0],
  [0, -1.6],
  [0, 1.6],
];

/** The boxes of the points that labels should not cover, if they are few enough to avoid. */
function pointBoxes(marks: Mark[], { x, y }: Frame): Box[] {
  return marks.flatMap((mark) => {
    if (mark.kind !== "points" || mark.x.length > 400) return [];
    return Array.from(mark.x, (value, i) => {
      const [px, py] = [x(value), y(mark.y[i])];
      return { left: px - 2, right: px + 2, top: py - 2, bottom: py + 2 };
    });
  });
}

/** Put each label at the first free place beside its point. One with no such place is left out. */
export function placeLabels(marks: Mark[], frame: Frame, size: number): Label[] {
  const wanted = marks.filter((mark) => mark.kind === "labels");
  const points = wanted.length > 0 ? pointBoxes(marks, frame) : [];
  const taken: Box[] = [];
  const isFree = (box: Box) =>
    contains(frame.box, box.left, box.top) &&
    contains(frame.box, box.right, box.bottom) &&
    !taken.some((other) => overlap(box, other));
  return wanted.flatMap((mark) =>
    mark.texts.flatMap((text, i): Label[] => {
      if (!text) return [];
      const half = textWidth(text, size) / 2;
      const places = DIRECTIONS.map(([across, down]) => {
        const x = frame.x(mark.x[i]) + across * (half + size * 0.45);
        const y = frame.y(mark.y[i]) + down * size * 0.85;
        const box = { left: x - half, right: x + half, top: y - size / 2, bottom: y + size / 2 };
        const anchor = across > 0 ? "start" : across < 0 ? "end" : "middle";
        return { box, x: x - across * half, y, anchor } as const;
      }).filter(({ box }) => isFree(box));
      const place = places.find(({ box }) => !points.some((p) => overlap(box, p))) ?? places[0];
      if (!place) return [];
      const { box, ...position } = place;
      taken.push(box);
      return [{ kind: "label", text, size, fill: mark.colour, halo: true, ...position }];
    }),
  );
}

function swatch(mark: Mark, x: number, y: number, size: number): Shape {
  const fill = mark.colour;
  if (mark.kind === "points") {
    const radius = size * 0.33;
    const place = { x: [x + size * 0.9], y: [y] };
    return { kind: "stamps", d: symbolPath(mark.symbol, radius), radius, ...place, fill };
  }
  if (mark.kind === "path" || mark.kind === "segments") {
    const d = `M${at(x, y)}h${size * 1.3}`;
    return { kind: "outline", d, stroke: fill, width: 2.5, dashed: mark.dashed };
  }
  const d = rectangle(x + size * 0.4, y - size * 0.4, x + size * 1.2, y + size * 0.4);
  return { kind: "outline", d, fill, stroke: fill, width: 1, opacity: 2 * (mark.opacity ?? 0.16) };
}

/** Bold type is this much wider. */
const BOLD = 1.15;

/** The title and the key, in as many lines as they need: beside the tools, or else under them. */
export function heading(figure: Figure, fullWidth: number, size: number, tools = 0) {
  const isBeside = !tools || fullWidth - tools >= size * 15;
  let width = isBeside ? fullWidth - tools : fullWidth;
  const lineHeight = size * 1.5;
  const shapes: Shape[] = [];
  let [x, y] = [2, isBeside ? lineHeight / 2 : lineHeight * 1.7];
  const write = (texts: string[], left: number, bold?: boolean) => {
    for (const [place, text] of texts.entries()) {
      if (place > 0) y += size * 1.2;
      shapes.push({ kind: "label", size, fill: "ink", anchor: "start", text, x: left, y, bold });
    }
  };
  if (figure.title) {
    const title = lines(figure.title, size * BOLD, width - 2, 4);
    write(title, x, true);
    x += textWidth(title[title.length - 1], size) + size * 1.5;
  }
  for (const mark of figure.marks) {
    if (!mark.legend || figure.key === false) continue;
    const needed = size * 1.7 + textWidth(mark.legend, size) * 0.9;
    if (x > 2 && x + needed > width) [x, y, width] = [2, y + lineHeight, fullWidth];
    shapes.push(swatch(mark, x, y, size));
    write(lines(mark.legend, size * 0.9, width - size * 1.7, 2), x + size * 1.7);
    x += needed + size * 1.3;
  }
  return { shapes, height: shapes.length > 0 ? y + lineHeight / 2 : tools && lineHeight };
}

/** Text from `top` down, wrapped between words so that none of it is lost. */
export function paragraphs(text: string, top: number, width: number, size: number) {
  const rows = text.split("\n").flatMap((paragraph) =>
    wrapped(paragraph, size, width - 3 * size).map((text, place) => ({
      text,
      x: place ? 2 * size : size,
    })),
  );
  const y = (place: number) => top + (place + 0.7) * size * 1.4;
  const label = { kind: "label", size, fill: "ink", anchor: "start" } as const;
  const shapes: Label[] = rows.map((one, place) => ({ ...label, ...one, y: y(place) }));
  return { shapes, bottom: rows.length > 0 ? Math.ceil(y(rows.length)) : top };
}
