/** Zooming and panning. Python keeps the window, so that curves are redrawn to fit it. */

import type { Axis, Figure } from "../engine/view";
import { store } from "../work/store";
import type { Frame, Scale } from "./axes";

export type Place = [x: number, y: number];
type Ends = [low: number, high: number];
type Window = { x: Ends; y: Ends } | null;

export const ZOOM_STEP = 1.6;

export const isZoomed = (figure: Figure): boolean => !!(figure.x.whole || figure.y.whole);

/** The figure as the user has last zoomed it, ahead of Python's reply. */
export function withZoom(figure: Figure): Figure {
  const window = figure.zoom ? store.latest<Window | undefined>(figure.zoom, undefined) : undefined;
  if (window === undefined) return figure;
  const moved = (axis: Axis, ends?: Ends): Axis => {
    const whole = axis.whole ?? [axis.min, axis.max];
    const [min, max] = ends ?? whole;
    return { ...axis, min, max, whole: ends && whole };
  };
  return { ...figure, x: moved(figure.x, window?.x), y: moved(figure.y, window?.y) };
}

/** Magnify by `factor`, and carry what is at the pixel `from` to the pixel `to`. */
export function zoom(
  { figure, axes }: { figure: Figure; axes: Frame },
  factor: number,
  from: Place,
  to: Place = from,
): void {
  const ends = (scale: Scale, i: number, ...edges: Ends) =>
    edges.map((edge) => scale.invert(from[i] + (edge - to[i]) / factor)) as Ends;
  const { left, right, bottom, top } = axes.box;
  const value = { x: ends(axes.x, 0, left, right), y: ends(axes.y, 1, bottom, top) };
  const canTellApart = ([low, high]: Ends) =>
    high - low > 1e-11 * Math.abs(high) && Math.max(-low, high) < 1e300;
  if (canTellApart(value.x) && canTellApart(value.y)) setWindow(figure, value);
}

const ZOOMING = Symbol();

export function setWindow(figure: Figure, value: Window): void {
  if (figure.zoom) store.dispatch({ id: figure.zoom, value }, { gesture: ZOOMING });
}
