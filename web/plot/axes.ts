/** Scales, ticks, and the frame that they need around a figure. */
import { range, ticks as roundValues, tickStep } from "d3-array";
import { format, precisionFixed } from "d3-format";
import { utcTicks } from "d3-time";
import { utcFormat } from "d3-time-format";
import type { Axis, Figure } from "../engine/view";
import {
  at,
  type Box,
  type Label,
  lines,
  type Shape,
  shortened,
  textWidth,
  wrapped,
} from "./shapes";

const DAY_MS = 86_400_000;

export interface Scale {
  (value: number): number;
  invert(pixel: number): number;
}

export interface Tick {
  value: number;
  text: string;
}

export function scaleOf(axis: Axis, from: number, to: number): Scale {
  // Written out because they run for every one of a million points.
  if (axis.scale === "log") {
    const start = Math.log(axis.min);
    const slope = (to - from) / (Math.log(axis.max) - start);
    return Object.assign((value: number) => from + (Math.log(value) - start) * slope, {
      invert: (pixel: number) => Math.exp(start + (pixel - from) / slope),
    });
  }
  const ratio = (to - from) / (axis.max - axis.min);
  return Object.assign((value: number) => from + (value - axis.min) * ratio, {
    invert: (pixel: number) => axis.min + (pixel - from) / ratio,
  });
}

const exponential = (value: number) => format(".14~e")(value).replace("e+", "e");

function numberTicks({ min, max }: Axis, count: number): Tick[] {
  const largest = Math.max(Math.abs(min), Math.abs(max));
  const extreme = max - min > 1e8 || largest > 1e15 || largest < 1e-3;
  const decimals = precisionFixed(tickStep(min, max, count));
  // No separator below 10,000, where the number may be a year.
  const text = extreme ? exponential : format(`${largest < 1e4 ? "" : ","}.${decimals}f`);
  return roundValues(min, max, count).map((value) => ({ value, text: value ? text(value) : "0" }));
}

function logTicks(axis: Axis, count: number): Tick[] {
  if (axis.max / axis.min < 10) return numberTicks(axis, count);
  const [first, last] = [Math.log10(axis.min), Math.log10(axis.max)];
  const perDecade = count / (last - first);
  const digits = perDecade > 2.4 ? [1, 2, 5] : perDecade > 1.6 ? [1, 3] : [1];
  const powers =
    perDecade > 1 ? range(Math.floor(first), last + 1) : roundValues(first, last, count);
  const text = axis.max > 1e7 || axis.min < 1e-4 ? exponential : format(",~r");
  return powers
    .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
    .filter((value) => axis.min <= value && value <= axis.max)
    .map((value) => ({ value, text: text(value) }));
}

/** Hours, which may pass 24, and minutes; then seconds to so many decimals, unless that is −1. */
function clockText(milliseconds: number, decimals: number): string {
  const size = Math.round(Math.abs(milliseconds));
  const rest = new Date(size % 3_600_000).toISOString().slice(14, 23);
  const length = decimals < 0 ? 2 : decimals === 0 ? 5 : 6 + decimals;
  return `${milliseconds < 0 ? "−" : ""}${Math.floor(size / 3_600_000)}:${rest.slice(0, length)}`;
}

function dateTicks(axis: Axis, count: number): Tick[] {
  const unit = DAY_MS / (axis.per_day ?? 1);
  const dates = utcTicks(new Date(axis.min * unit), new Date(axis.max * unit), count);
  const span = (axis.max - axis.min) / (axis.per_day ?? 1);
  if (axis.scale === "time") {
    const digits = span < 1e-4 ? 3 : span < 0.01 ? 0 : -1;
    return dates.map((ms) => ({ value: +ms / unit, text: clockText(+ms, digits) }));
  }
  const clock = span < 0.01 ? "%H:%M:%S" : "%H:%M";
  const calendar = span > 2000 ? "%Y" : span > 200 ? "%b %Y" : span > 6 ? "%-d %b %Y" : "";
  const day = span > 0.01 ? "%-d %b " : "";
  const text = utcFormat(calendar || day + clock);
  return dates.map((date) => ({ value: +date / unit, text: text(date) }));
}

/** Each group's name, cut to the room that it has. Where they are too many, some go unnamed. */
function levelTicks({ min, max, levels = [] }: Axis, length: number, size: number): Tick[] {
  const gap = length / (max - min);
  const stride = Math.ceil((size * 3.6) / gap);
  return levels
    .map((name, value) => ({ value, text: shortened(name, size * 1.1, gap * stride - size / 2) }))
    .filter(({ value }) => value % stride === 0 && min <= value && value <= max);
}

/** Names of groups that are too close to lie flat stand on end, where a plot has the room. */
function standingNames({ min, max, levels = [] }: Axis, area: Box, size: number): Tick[] {
  const gap = (area.right - area.left - 6 * size) / (max - min);
  const isTight = gap < 5 * size && levels.some((name) => textWidth(name, size * 1.2) > gap);
  if (!isTight || gap < size || area.bottom - area.top < 16 * size) return [];
  return levels
    .map((name, value) => ({ value, text: shortened(name, size, 6 * size) }))
    .filter(({ value }) => min <= value && value <= max);
}

/** As many ticks as have room along `length` pixels, where each needs `room(text)`. */
export function ticksOf(axis: Axis, length: number, room: (text: string) => number): Tick[] {
  if (!axis.ticks) return [];
  const make = { linear: numberTicks, log: logTicks, date: dateTicks, time: dateTicks }[axis.scale];
  const place = scaleOf(axis, 0, length);
  const fits = (tick: Tick, i: number, ticks: Tick[]) =>
    i === 0 ||
    (tick.text !== ticks[i - 1].text &&
      place(tick.value) - place(ticks[i - 1].value) >=
        (room(tick.text) + room(ticks[i - 1].text)) / 2);
  const isReadable = (ticks: Tick[]) => ticks.length > 1 && ticks.every(fits);
  const wanted = Math.min(8, Math.max(3, Math.round(length / 70)));
  for (let count = wanted; count > 1; count--) {
    const ticks = make(axis, count);
    if (isReadable(ticks)) return ticks;
  }
  // One tick gives no scale, so take every second or third of a finer set.
  for (const stride of [1, 2, 3]) {
    const ticks = make(axis, wanted + 2).filter((_, i) => i % stride === 0);
    if (isReadable(ticks)) return ticks;
  }
  return make(axis, 2).filter((_, i, all) => i === all.length >> 1);
}

/** A coordinate as the hover label gives it. */
export function coordinateText(axis: Axis, value: number): string {
  if (axis.levels) return axis.levels[Math.round(value)] ?? "";
  const milliseconds = Math.round((value * DAY_MS) / (axis.per_day ?? 1));
  if (axis.scale === "time") return clockText(milliseconds, milliseconds % 1000 ? 3 : 0);
  if (axis.scale === "date") {
    const written = new Date(milliseconds).toJSON() ?? "";
    return `${written.slice(0, 10)} ${written.slice(11, 19)}`.replace(" 00:00:00", "");
  }
  return String(snapped(axis, value, 1e4)).replaceAll("-", "−");
}

/** A value without the digits that `steps` places along the axis cannot tell apart. */
export function snapped(axis: Axis, value: number, steps: number): number {
  const span = axis.scale === "log" ? value * Math.log(axis.max / axis.min) : axis.max - axis.min;
  const unit = 10 ** Math.floor(Math.log10(span / steps));
  return Number((Math.round(value / unit) * unit).toPrecision(15));
}

export interface Frame {
  box: Box;
  x: Scale;
  y: Scale;
  shapes: Shape[];
}

/** Large type, as on a projector, may shrink to this before a name is broken or shortened. */
const SMALLEST_NAME = 13;

/** An axis's name in at most two lines, and the size of their type. */
function nameIn(room: number, label: string, size: number): { name: string[]; size: number } {
  const all = wrapped(label, size * 0.95, room);
  const isWhole = all.length <= 2 && all.join(" ") === label;
  if (!isWhole && size - 1 >= SMALLEST_NAME) return nameIn(room, label, size - 1);
  // A name that wraps fills its room, so it is set smaller to be sure of fitting.
  return { name: lines(label, size * 0.95, room, 2), size: all.length > 1 ? size * 0.92 : size };
}

/** Fit a pair of axes, with their ticks and names, into an area. */
export function frame(
  xAxis: Axis,
  yAxis: Axis,
  area: Box,
  size: number,
  { grid: hasGrid = true, lines_up_with }: Partial<Figure> = {},
): Frame {
  const small = size * 0.92;
  const leading = 1.15;
  const thickness = ({ name, size: own }: ReturnType<typeof nameIn>) =>
    name.length > 0 ? size * 1.5 + (name.length - 1) * leading * own : 0;
  const xName = nameIn(area.right - area.left, xAxis.label, size);
  const standing = standingNames(xAxis, area, small);
  const tickRoom = Math.max(size, ...standing.map(({ text }) => textWidth(text, small * 1.2)));
  const bottom = area.bottom - (xAxis.ticks ? tickRoom + size * 0.7 : 1) - thickness(xName);
  // A long name of x reaches the corner, which the name of y must then leave to it.
  const takesCorner = textWidth(xAxis.label, size) > area.right - area.left - 4 * size;
  const yRoom = area.bottom - area.top - (takesCorner ? thickness(xName) : 0);
  const yName = nameIn(yRoom, yAxis.label, size);
  const yTicks = ticksOf(yAxis, bottom - area.top, () => size * 1.6);
  // Room for three characters at least, so that figures one above another line up.
  const ranges = lines_up_with ? [yAxis, lines_up_with] : [];
  const others = ranges.flatMap((axis) => ticksOf(axis, 400, () => 0));
  const widest = Math.max(
    ...[{ text: "000" }, ...yTicks, ...others].map(({ text }) => textWidth(text, small)),
  );
  const left =
    area.left +
    (yAxis.label ? thickness(yName) + size * 0.1 : 0) +
    (yAxis.ticks ? widest + size * 0.7 : 1);
  const box = { left, top: area.top, right: area.right, bottom };
  const xTicks = xAxis.levels
    ? levelTicks(xAxis, box.right - left, small)
    : ticksOf(xAxis, box.right - left, (text) => textWidth(text, small) + size);
  const x = scaleOf(xAxis, left, box.right);
  const y = scaleOf(yAxis, bottom, box.top);

  const crisp = (pixel: number) => Math.round(pixel) + 0.5;
  const upright = (pixel: number) => `M${at(crisp(pixel), box.top)}V${bottom}`;
  const level = (pixel: number) => `M${at(left, crisp(pixel))}H${box.right}`;
  const grid = [...xTicks.map((t) => upright(x(t.value))), ...yTicks.map((t) => level(y(t.value)))];
  const tick = { kind: "label", size: small, fill: "faint", anchor: "middle" } as const;
  const name = { kind: "label", fill: "ink", anchor: "middle" } as const;
  // A name is centred on its axis, unless it would then run over the figure's far edge.
  const fromEdge = (text: string, own: number, length: number, room: number) =>
    Math.max(length, Math.min(textWidth(text, own * 1.03), room)) / 2;
  const labels: Label[] = [
    ...standing.map(({ value, text }): Label => {
      return { ...tick, text, x: x(value), y: bottom + size * 0.4, anchor: "end", upright: true };
    }),
    ...(standing.length > 0 ? [] : xTicks)
      .filter(({ value, text }) => x(value) + textWidth(text, small) / 2 < area.right + size * 0.6)
      .map(({ value, text }) => ({
        ...tick,
        text,
        x: Math.max(x(value), textWidth(text, small) / 2 + size * 0.2),
        y: bottom + size,
      })),
    ...yTicks.map(({ value, text }): Label => {
      return { ...tick, text, x: left - size * 0.5, y: y(value), anchor: "end" };
    }),
    ...xName.name.toReversed().map((text, line) => ({
      ...name,
      text,
      size: xName.size,
      x: box.right - fromEdge(text, xName.size, box.right - left, area.right - area.left),
      y: area.bottom - size * 0.75 - line * leading * xName.size,
    })),
    ...yName.name.map((text, line) => ({
      ...name,
      text,
      size: yName.size,
      x: area.left + size * 0.7 + line * leading * yName.size,
      y: box.top + fromEdge(text, yName.size, bottom - box.top, yRoom),
      upright: true,
    })),
  ];
  const shapes: Shape[] = [
    { kind: "outline", d: hasGrid ? grid.join("") : "", stroke: "grid", width: 1 },
    { kind: "outline", d: upright(left - 1) + level(bottom), stroke: "guide", width: 1 },
    ...labels.filter(({ text }) => text),
  ];
  return { box, x, y, shapes };
}
