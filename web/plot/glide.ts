/** Marks glide from where they were, so that the eye can follow what a change did to each. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Axis, Figure, Mark, Numbers } from "../engine/view";
import { store } from "../work/store";
import { scaleOf } from "./axes";

const DURATION_MS = 320;
/** Nobody can follow more points than this, and they would be slow to draw. */
const MOST_POINTS = 400;
const AXIS_OF = { x: "x", x0: "x", x1: "x", y: "y", y0: "y", y1: "y" } as const;

type Coordinates = Partial<Record<string, Numbers>>;
const coordinatesOf = (mark: Mark) =>
  Object.entries(AXIS_OF).flatMap(([name, axis]) => {
    const values = (mark as unknown as Coordinates)[name];
    return values ? [{ name, axis, values }] : [];
  });

const areEqual = (a: Numbers, b: Numbers) => a.every((value, i) => Object.is(value, b[i]));

/** The earlier mark that this one carries on: of those that look like it, the one in its place. */
function forerunner(mark: Mark, to: Figure, from: Figure): Mark | undefined {
  const isAlike = (other: Mark) => other.kind === mark.kind && other.colour === mark.colour;
  const earlier = from.marks.filter(isAlike)[to.marks.filter(isAlike).indexOf(mark)];
  const length = (one: Mark) => coordinatesOf(one)[0]?.values.length;
  return earlier && length(earlier) === length(mark) ? earlier : undefined;
}

/** A fresh sample is not the old one moved: its points have no `id`, and neither coordinate stays. */
function hasSameRows(from: Figure, to: Figure): boolean {
  return to.marks.every((mark) => {
    if (mark.kind !== "points") return true;
    if (mark.x.length > MOST_POINTS) return false;
    const earlier = forerunner(mark, to, from);
    if (earlier?.kind !== "points" || mark.id) return true;
    return mark.x.length === 1 || areEqual(earlier.x, mark.x) || areEqual(earlier.y, mark.y);
  });
}

/** Values part of the way across the screen from their earlier places, on the new axis. */
function between(earlier: Numbers, from: Axis, values: Numbers, to: Axis, share: number): Numbers {
  const [before, after] = [scaleOf(from, 0, 1), scaleOf(to, 0, 1)];
  return values.map((value, i) => {
    const left = (1 - share) * (before(earlier[i]) - after(value));
    return Math.abs(left) > 1e-4 && Number.isFinite(left)
      ? after.invert(after(value) + left)
      : value;
  });
}

/** The new figure with its marks a share of the way there. It is `to` itself if none has to move. */
export function partWay(from: Figure, to: Figure, share: number): Figure {
  const marks = to.marks.map((mark) => {
    const earlier = forerunner(mark, to, from) as Coordinates | undefined;
    const moved = coordinatesOf(mark).flatMap(({ name, axis, values }) => {
      const now = between(earlier?.[name] ?? values, from[axis], values, to[axis], share);
      return earlier && !areEqual(now, values) ? [[name, now]] : [];
    });
    return moved.length > 0 ? { ...mark, ...Object.fromEntries(moved) } : mark;
  });
  return marks.some((mark, i) => mark !== to.marks[i]) ? { ...to, marks } : to;
}

/** The figure to paint just now. Under a drag, a slider or a zoom, it keeps up with the hand. */
export function useGlide(figure: Figure): Figure {
  const [, setFrame] = useState(0);
  const last = useRef({ figure, shown: figure, isLed: false });
  const glide = useRef<{ from: Figure; start: number } | null>(null);

  const isLed = store.dragging || store.queue.jobs.some(({ gesture }) => gesture);
  if (figure !== last.current.figure || isLed) {
    const from = last.current.shown;
    const isStill = isLed || last.current.isLed || matchMedia("(prefers-reduced-motion)").matches;
    glide.current =
      !isStill && hasSameRows(from, figure) ? { from, start: performance.now() } : null;
  }
  const time = glide.current ? (performance.now() - glide.current.start) / DURATION_MS : 1;
  const shown =
    glide.current && time < 1 ? partWay(glide.current.from, figure, 1 - (1 - time) ** 3) : figure;
  last.current = { figure, shown, isLed };

  useLayoutEffect(() => {
    if (shown === figure) return;
    const request = requestAnimationFrame(setFrame);
    return () => cancelAnimationFrame(request);
  });
  return shown;
}
