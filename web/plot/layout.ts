/** Lay a figure out in pixels, once, for whichever painter draws it. */
import type { Axis, Figure, Mark, Numbers } from "../engine/view";
import { type Frame, frame } from "./axes";
import { heading, placeLabels } from "./labels";
import { pointShapes, strayShapes } from "./points";
import { at, type Drawing, rectangle, type Shape } from "./shapes";

export interface Size {
  width: number;
  height: number;
  /** Lines and symbols grow with the type. */
  fontSize: number;
  /** The width, in ems, that buttons take at the top right. */
  tools?: number;
}

export const BASE_FONT_SIZE = 13;
const THUMBNAIL_EMS = 9;

/** One outline for each row in which every coordinate is a number. */
function eachRow(columns: number[][], outline: (...row: number[]) => string): string[] {
  const rows = columns[0].map((_, i) => columns.map((column) => column[i]));
  return rows.map((row) => (row.every(Number.isFinite) ? outline(...row) : ""));
}

/** A path's places, or only its two ends if the others lie on the way between them. */
function straightened(x: number[], y: number[]): number[][] {
  const last = x.length - 1;
  const isOnTheWay = (_: number, i: number) => {
    const share = (x[i] - x[0]) / (x[last] - x[0]);
    return share >= 0 && share <= 1 && Math.abs(y[0] + share * (y[last] - y[0]) - y[i]) < 0.01;
  };
  return x.every(isOnTheWay) ? [x, y].map((all) => [all[0], all[last]]) : [x, y];
}

function markShapes(mark: Mark, axes: Frame, weight: number): Shape[] {
  const xs = (values: Numbers) => Array.from(values, (value) => axes.x(value));
  const ys = (values: Numbers) => Array.from(values, (value) => axes.y(value));
  const { colour, opacity } = mark;
  const line = (d: string, { width, dashed }: { width: number; dashed?: boolean }): Shape[] => [
    { kind: "outline", d, stroke: colour, width: width * weight, dashed, opacity },
  ];
  const area = (d: string): Shape => {
    const edge = mark.kind === "band" ? {} : { stroke: colour, width: weight };
    return { kind: "outline", d, fill: colour, opacity: opacity ?? 0.16, ...edge };
  };

  switch (mark.kind) {
    case "points":
      return pointShapes(mark, axes, weight);
    case "path": {
      const places = eachRow(straightened(xs(mark.x), ys(mark.y)), at);
      return line(places.map((p, i) => p && (places[i - 1] ? "L" : "M") + p).join(""), mark);
    }
    case "segments": {
      const ends = [xs(mark.x0), ys(mark.y0), xs(mark.x1), ys(mark.y1)];
      return line(eachRow(ends, (a, b, c, d) => `M${at(a, b)}L${at(c, d)}`).join(""), mark);
    }
    case "band": {
      const columns = [xs(mark.x), ys(mark.y0), ys(mark.y1)];
      const lower = eachRow(columns, (x, y0) => at(x, y0));
      const upper = eachRow(columns, (x, _, y1) => at(x, y1));
      const corners = [...lower, ...upper.reverse()].filter(Boolean);
      return corners.length > 0 ? [area(`M${corners.join("L")}Z`)] : [];
    }
    case "rectangles":
      return eachRow([xs(mark.x0), ys(mark.y0), xs(mark.x1), ys(mark.y1)], rectangle).map(area);
    case "squares": {
      const square = (x: number, y0: number, y1: number) => {
        const side = Math.abs(y1 - y0);
        return rectangle(x, y0, x + side > axes.box.right ? x - side : x + side, y1);
      };
      return eachRow([xs(mark.x), ys(mark.y0), ys(mark.y1)], square).map(area);
    }
    case "cells": {
      const { columns, values, extent } = mark;
      const [left, right] = [axes.x(extent[0]), axes.x(extent[2])];
      const box = { left, right, top: axes.y(extent[3]), bottom: axes.y(extent[1]) };
      const rows = values.length / columns;
      const alpha = Uint8ClampedArray.from(values, (_, i) => {
        const flipped = (rows - 1 - Math.floor(i / columns)) * columns + (i % columns);
        return 255 * (opacity ?? 0.6) * values[flipped];
      });
      return [{ kind: "raster", box, columns, alpha, fill: colour, smooth: true }];
    }
    case "labels":
      return [];
  }
}

/** With `held`, the figure is drawn on those axes instead of its own. */
export function layout(figure: Figure, size: Size, held?: Frame): Drawing & { axes: Frame } {
  const { width, height, fontSize } = size;
  const top = heading(figure, width, fontSize, (size.tools ?? 0) * fontSize);
  const weight = fontSize / BASE_FONT_SIZE;
  const margin = fontSize * 0.6;
  const area = { left: 0, top: top.height + margin, right: width - margin, bottom: height };
  // A thumbnail keeps its room for the marks.
  const isThumbnail = width < THUMBNAIL_EMS * fontSize;
  const shown = (axis: Axis) => (isThumbnail ? { ...axis, label: "", ticks: false } : axis);
  const axes = held ?? frame(shown(figure.x), shown(figure.y), area, fontSize, figure);
  const strays = (mark: Mark) =>
    held && mark.kind === "points" && mark.id && !figure.zoom && !mark.drag
      ? strayShapes(mark, figure, held, weight)
      : [];
  return {
    width,
    height,
    axes,
    box: axes.box,
    behind: axes.shapes,
    inside: figure.marks.flatMap((mark) => [...markShapes(mark, axes, weight), ...strays(mark)]),
    above: [...top.shapes, ...placeLabels(figure.marks, axes, fontSize * 0.95)],
  };
}
