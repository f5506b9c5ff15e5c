/** Turns the pointer and the keyboard on one plot into actions. */

import type { Figure } from "../engine/view";
import { store } from "../work/store";
import { type Frame, snapped } from "./axes";
import { axesOf, type Brush, brushable } from "./brush";
import { neighbour, type Picked, pointMarks, pointNear } from "./picking";
import { CROWD } from "./points";
import { contains } from "./shapes";
import { isZoomed, type Place, setWindow, ZOOM_STEP, zoom } from "./zoom";

/** What the next tap on the plot will do, for those who cannot drag, or else the next drag. */
export type Tool = "move" | "add" | "brush" | null;

export interface Shown {
  figure: Figure;
  axes: Frame;
  selected: Picked | undefined;
}

interface Press {
  start: Place;
  point?: Picked;
  /** Where the point was, if the press may drag it. */
  from?: Place;
  /** The plot as it was, if the press may pan it. */
  pans?: Shown;
  /** Whether it may draw a box. */
  brushes: boolean;
  gesture: symbol;
  moved: boolean;
}

const REACH = { touch: 24, other: 12 };
/** A press that travels less than this is a tap, and moves nothing. */
const SLOP = 3;
const ARROWS: Record<string, Place> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function select(point: Picked | undefined): void {
  const value = point?.mark.id ? { id: point.mark.id, index: point.index } : null;
  store.dispatch({ id: "selected", value });
}

export function edit({ mark, index }: Picked, type: "delete" | "exclude"): void {
  if (mark.editable && mark.id) store.dispatch({ id: mark.id, type, index });
}

export class Gestures {
  /** The plot sets this each time it draws. */
  shown!: Shown;
  hovered?: Picked;
  tool: Tool = null;
  /** The freehand line being drawn, in pixels. */
  stroke: Place[] = [];
  private box?: Brush;
  private press?: Press;
  private pinch?: { shown: Shown; middle: Place; gap: number };
  private keyGesture = Symbol();

  constructor(private readonly redraw: () => void) {}

  /** The box that has been drawn, for as long as the plot has the same axes. */
  get brush(): Brush | undefined {
    return this.box?.axes === axesOf(this.shown.figure) ? this.box : undefined;
  }

  get isPressed(): boolean {
    return !!this.press;
  }

  /** Take up a tool, or none. Any box goes. */
  use(tool: Tool): void {
    this.tool = tool;
    this.box = undefined;
    this.redraw();
  }

  pointerDown(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    const start = placeIn(event.currentTarget, event);
    const byTouch = event.pointerType === "touch";
    const onlyPans = event.shiftKey && !!this.shown.figure.zoom;
    const point = this.tool || onlyPans ? undefined : this.near(start, byTouch);
    const mustBrush = this.tool === "brush" || event.altKey;
    const mayPan =
      !byTouch && !mustBrush && (onlyPans || (isZoomed(this.shown.figure) && !point?.mark.drag));
    const drags = point && !mustBrush && this.drags(point, byTouch);
    this.press = {
      start,
      point,
      from: drags ? this.pixelsOf(point) : undefined,
      pans: mayPan ? this.shown : undefined,
      brushes: (mustBrush || !byTouch) && !!brushable(this.shown.figure),
      gesture: Symbol(),
      moved: false,
    };
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    // A press that may be about to scroll, pan or draw a box selects nothing until it lifts.
    if (point?.mark.id && drags) select(point);
  }

  /** In a crowd every touch is near some point, so a finger drags only the selected one. */
  private drags({ mark, index }: Picked, byTouch: boolean): boolean {
    const isFree = !byTouch || mark.x.length <= CROWD || index === this.shown.selected?.index;
    return !!mark.drag && isFree;
  }

  pointerMove(event: PointerEvent): void {
    const place = placeIn(event.currentTarget, event);
    const { press } = this;
    if (!press) {
      this.hover(this.near(place, false));
      return;
    }
    const [dx, dy] = [place[0] - press.start[0], place[1] - press.start[1]];
    press.moved ||= Math.hypot(dx, dy) > SLOP;
    if (!press.moved || !event.isPrimary) return;
    if (press.pans) zoom(press.pans, 1, press.start, place);
    else if (press.point && press.from) {
      store.setDragging(true);
      this.move(press.point, [press.from[0] + dx, press.from[1] + dy], press.gesture);
    } else if (press.brushes) this.stretch(press.start, place);
    else if (this.shown.figure.draw) {
      this.stroke = [...(this.stroke.length > 0 ? this.stroke : [press.start]), place];
      this.redraw();
    }
  }

  pointerUp(event: PointerEvent): void {
    const { press } = this;
    if (!press || !event.isPrimary) return;
    this.press = undefined;
    if (this.stroke.length > 0) this.draw(this.stroke);
    else if (!press.moved && event.type === "pointerup") this.tap(press.start, press.point);
    else if (this.tool === "brush") this.tool = null;
    this.stroke = [];
    store.setDragging(false);
    this.redraw();
  }

  /** A touch on a point drags it; anywhere else it scrolls the page as usual. */
  touchStart(event: TouchEvent): void {
    const point = this.near(placeIn(event.currentTarget, event.touches[0]), true);
    if (event.touches.length === 2 && this.shown.figure.zoom && !store.dragging) {
      this.press = undefined;
      this.pinch = { shown: this.shown, ...twoFingers(event) };
    } else if (
      !(point && this.drags(point, true)) &&
      !this.shown.figure.draw &&
      this.tool !== "brush"
    )
      return;
    if (event.cancelable) event.preventDefault();
  }

  touchMove(event: TouchEvent): void {
    if (event.touches.length !== 2) this.pinch = undefined;
    if (!this.pinch) return;
    if (event.cancelable) event.preventDefault();
    const { middle, gap } = twoFingers(event);
    zoom(this.pinch.shown, gap / this.pinch.gap, this.pinch.middle, middle);
  }

  /** The wheel alone scrolls the page. A trackpad's pinch arrives as the wheel with Ctrl. */
  wheel(event: WheelEvent): void {
    if (!this.shown.figure.zoom || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    const turn = Math.max(-25, Math.min(25, event.deltaY * (event.deltaMode ? 10 : 1)));
    zoom(this.shown, Math.exp(-turn / 100), placeIn(event.currentTarget, event));
  }

  /** Zoom about the selected point or the most central one, so as never to close in on nothing. */
  zoomBy(factor: number): void {
    const { figure, selected, axes } = this.shown;
    const inSight = selected && contains(axes.box, ...this.pixelsOf(selected));
    const point = inSight ? selected : pointNear(figure, axes, ...this.middle(), Infinity);
    zoom(this.shown, factor, point ? this.pixelsOf(point) : this.middle());
  }

  private middle(): Place {
    const { left, right, top, bottom } = this.shown.axes.box;
    return [(left + right) / 2, (top + bottom) / 2];
  }

  doubleClick(event: MouseEvent): void {
    const place = placeIn(event.currentTarget, event);
    if (!this.near(place, false) && contains(this.shown.axes.box, ...place)) this.add(place);
  }

  hover(point?: Picked): void {
    if (point?.mark.id === this.hovered?.mark.id && point?.index === this.hovered?.index) return;
    this.hovered = point;
    this.redraw();
  }

  keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { figure, selected, axes } = this.shown;
    const { left, right, top, bottom } = axes.box;
    const arrow = ARROWS[event.key];
    const key = event.key.toLowerCase();
    if (!event.repeat) this.keyGesture = Symbol();

    if (arrow && selected?.mark.drag) {
      const [x, y] = this.pixelsOf(selected);
      const share = event.shiftKey ? 0.1 : 0.01;
      const place: Place = [
        x + arrow[0] * share * (right - left),
        y + arrow[1] * share * (bottom - top),
      ];
      store.setDragging(true);
      this.move(selected, place, this.keyGesture);
    } else if (arrow && figure.zoom && isZoomed(figure)) {
      zoom(
        this.shown,
        1,
        [arrow[0] * 0.1 * (right - left), arrow[1] * 0.1 * (bottom - top)],
        [0, 0],
      );
    } else if (figure.zoom && "+=-".includes(key)) this.zoomBy(ZOOM_STEP ** (key === "-" ? -1 : 1));
    else if (figure.zoom && key === "0") setWindow(figure, null);
    else if (arrow) select(neighbour(figure, selected, arrow[0] + arrow[1] > 0 ? 1 : -1));
    else if (key === "n" || key === "p") select(neighbour(figure, selected, key === "n" ? 1 : -1));
    else if (key === "a") this.add(this.middle());
    else if (key === "x" && selected) edit(selected, "exclude");
    else if ((key === "delete" || key === "backspace") && selected) edit(selected, "delete");
    else if (key === "escape" && (this.tool || this.box)) this.use(null);
    else if (key === "escape" && selected) select(undefined);
    else return;
    event.preventDefault();
  }

  /** The end of a move by keyboard. */
  release(): void {
    if (store.dragging && !this.press) store.setDragging(false);
  }

  private tap(place: Place, point?: Picked): void {
    const { selected, figure, axes } = this.shown;
    if (this.tool === "move" && selected) this.move(selected, place);
    else if (this.tool === "add") this.add(place);
    else if (point) {
      this.hovered = point;
      if (point.mark.id && point.index !== selected?.index) select(point);
    } else if (figure.draw && contains(axes.box, ...place)) this.draw([place]);
    else if (selected) select(undefined);
    this.use(null);
  }

  private stretch(from: Place, to: Place): void {
    const corners = [this.valuesAt(from, 0), this.valuesAt(to, 0)];
    const ends = (i: number): Place => [
      Math.min(corners[0][i], corners[1][i]),
      Math.max(corners[0][i], corners[1][i]),
    ];
    this.box = { x: ends(0), y: ends(1), axes: axesOf(this.shown.figure) };
    this.hovered = undefined;
    this.redraw();
  }

  private move({ mark, index }: Picked, place: Place, gesture?: symbol): void {
    const [x, y] = this.valuesAt(place);
    const [fromX, fromY] = this.pixelsOf({ mark, index });
    // A coordinate that the pointer has not changed keeps all its digits.
    const to = {
      x: mark.drag?.includes("x") && place[0] !== fromX ? x : mark.x[index],
      y: mark.drag?.includes("y") && place[1] !== fromY ? y : mark.y[index],
    };
    const action = { type: "move", index, ...to, dragging: store.dragging };
    if (mark.id) store.dispatch({ id: mark.id, ...action }, { gesture });
    this.redraw();
  }

  private add(place: Place): void {
    const id = pointMarks(this.shown.figure).find(
      (mark) => mark.editable && mark.drag === "xy",
    )?.id;
    const [x, y] = this.valuesAt(place);
    if (id) store.dispatch({ id, type: "add", x, y });
  }

  private draw(stroke: Place[]): void {
    const [id, value] = [this.shown.figure.draw, stroke.map((place) => this.valuesAt(place))];
    if (id) store.dispatch({ id, type: "draw", value });
  }

  private near(place: Place, byTouch: boolean): Picked | undefined {
    const { figure, axes } = this.shown;
    return pointNear(figure, axes, ...place, byTouch ? REACH.touch : REACH.other);
  }

  private pixelsOf({ mark, index }: Picked): Place {
    return [this.shown.axes.x(mark.x[index]), this.shown.axes.y(mark.y[index])];
  }

  /** The data values at a place, kept inside the axes and rounded to what a pixel can tell. */
  private valuesAt([x, y]: Place, margin = 3): Place {
    const { figure, axes } = this.shown;
    const { left, right, top, bottom } = axes.box;
    const within = (pixel: number, low: number, high: number) =>
      Math.max(low + margin, Math.min(high - margin, pixel));
    return [
      snapped(figure.x, axes.x.invert(within(x, left, right)), right - left),
      snapped(figure.y, axes.y.invert(within(y, top, bottom)), bottom - top),
    ];
  }
}

function twoFingers(event: TouchEvent): { middle: Place; gap: number } {
  const [a, b] = [0, 1].map((finger) => placeIn(event.currentTarget, event.touches[finger]));
  const gap = Math.max(1, Math.hypot(a[0] - b[0], a[1] - b[1]));
  return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], gap };
}

function placeIn(
  element: EventTarget | null,
  pointer: { clientX: number; clientY: number },
): Place {
  const { left, top } = (element as Element).getBoundingClientRect();
  return [pointer.clientX - left, pointer.clientY - top];
}
