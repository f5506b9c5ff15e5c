import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { store } from "../../work/store";

/** While an element is in use, scroll so that it stays put when a note comes or goes above it. */
export function useStillness(element: RefObject<HTMLElement | null>): void {
  const top = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    // The store tells of a change before the page is drawn again.
    return store.subscribe(() => {
      const isInUse = element.current?.matches(":hover, :focus-within") && !store.dragging;
      if (isInUse) top.current ??= element.current?.getBoundingClientRect().top;
    });
  }, [element]);
  useLayoutEffect(() => {
    const [still, wanted] = [element.current, top.current];
    top.current = undefined;
    if (!still || wanted === undefined) return;
    for (let box = still.parentElement; box; box = box.parentElement) {
      const shift = still.getBoundingClientRect().top - wanted;
      if (Math.abs(shift) < 1) return;
      box.scrollTop += shift;
    }
  });
}
