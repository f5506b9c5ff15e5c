import { useLayoutEffect, useReducer } from "preact/hooks";

/** Whether a media query holds. The component is drawn again when that changes. */
export function useMedia(query: string): boolean {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useLayoutEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => redraw(null);
    return () => {
      media.onchange = null;
    };
  }, [query]);
  return matchMedia(query).matches;
}
