/** A laid-out figure, in pixels: all that a painter needs to know. */
import type { Colour } from "./palette";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

interface Painted {
  fill?: Colour;
  stroke?: Colour;
  width?: number;
  dashed?: boolean;
  /** Of the fill, or of the stroke where there is no fill. */
  opacity?: number;
}

export interface Outline extends Painted {
  kind: "outline";
  /** In SVG's path syntax. */
  d: string;
}

/** One small outline, centred on the origin, repeated at many places. */
export interface Stamps extends Painted {
  kind: "stamps";
  d: string;
  radius: number;
  x: number[];
  y: number[];
}

export interface Label {
  kind: "label";
  text: string;
  x: number;
  y: number;
  size: number;
  fill: Colour;
  anchor: "start" | "middle" | "end";
  bold?: boolean;
  upright?: boolean;
  halo?: boolean;
}

/** A grid of opacities, in rows from the top. */
export interface Raster {
  kind: "raster";
  box: Box;
  columns: number;
  alpha: Uint8ClampedArray;
  fill: Colour;
  smooth: boolean;
}

export type Shape = Outline | Stamps | Label | Raster;

export interface Drawing {
  width: number;
  height: number;
  /** Paper that is left clear all round. The shapes' origin is inside it. */
  margin?: number;
  /** The area inside the axes, to which `inside` is clipped. */
  box: Box;
  behind: Shape[];
  inside: Shape[];
  above: Shape[];
}

export const FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif";
export const DASHES = [6, 5];

/** An estimate, on the wide side, so that layout needs no browser. */
export const textWidth = (text: string, size: number): number => text.length * size * 0.58;

export function shortened(text: string, size: number, room: number): string {
  const fitting = Math.max(2, Math.floor(room / (0.9 * textWidth("x", size))));
  return text.length <= fitting ? text : `${text.slice(0, fitting - 1)}…`;
}

/** Lines that fit the room, broken between words but never beside "=". */
export function wrapped(text: string, size: number, room: number): string[] {
  const run = `\\S.{0,${Math.max(2, Math.floor(room / textWidth("x", size))) - 1}}`;
  // The longest run that fits and ends before a space; or else all that fits.
  return text.match(new RegExp(`${run}(?:$|(?<!=)(?= [^=]))|${run}`, "gu")) ?? [];
}

/** At most so many lines. Only the last is shortened, and only if it must be. */
export function lines(text: string, size: number, room: number, most: number): string[] {
  const all = wrapped(text, size, room);
  if (all.length <= most) return all;
  const whole = all.slice(0, most - 1);
  const end = whole.reduce((from, line) => text.indexOf(line, from) + line.length, 0);
  return [...whole, shortened(text.slice(end).trimStart(), size, room)];
}

export const contains = (box: Box, x: number, y: number): boolean =>
  x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/** A place in a path. Far-off places are drawn nearer, where painters still have the precision. */
export function at(x: number, y: number): string {
  const near = (value: number) => Math.round(Math.max(-1e6, Math.min(1e6, value)) * 100) / 100;
  return `${near(x)} ${near(y)}`;
}

export const rectangle = (x0: number, y0: number, x1: number, y1: number): string =>
  `M${at(x0, y0)}L${at(x1, y0)}L${at(x1, y1)}L${at(x0, y1)}Z`;
