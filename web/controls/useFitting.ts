/** Type that gets smaller, where it must, so that a column is seen whole. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { store } from "../work/store";

const STEP = 0.03;
/** The size, in pixels, of the smallest rem that is still easy to read. Past it, a column scrolls. */
const SMALLEST_REM = 13.5;

const isTooWide = (box: Element) => box.scrollWidth > box.clientWidth + 1;
const isWhole = (column: HTMLElement) =>
  column.scrollHeight <= column.clientHeight + 1 &&
  ![column, ...column.querySelectorAll(".table, math[display=block]")].some(isTooWide);

export const scaleOf = ({ style }: HTMLElement) => Number(style.getPropertyValue("--scale"));
export const setScale = ({ style }: HTMLElement, to: number) =>
  style.setProperty("--scale", `${to}`);

/** Lower a column's scale until it `fits`. */
export function shrink(column: HTMLElement, from: number, fits = () => isWhole(column)): void {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (let scale = from; scale === from || scale * rem >= SMALLEST_REM; scale -= STEP) {
    setScale(column, scale);
    if (fits()) return;
  }
}

/**
 * Gives the ref for a column of class `fitted`. Its type grows back only when `content` or its box changes, so that
 * it holds still while the reader works.
 */
export function useFitting(content: string) {
  const column = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = column.current as HTMLElement;
    shrink(element, 1);
    const observer = new ResizeObserver(() => shrink(element, 1));
    observer.observe(element, { box: "border-box" });
    return () => observer.disconnect();
  }, [content]);
  useLayoutEffect(() => {
    const element = column.current as HTMLElement;
    if (!store.dragging) shrink(element, scaleOf(element));
  });
  return column;
}
