import { useLayoutEffect, useRef } from "preact/hooks";

export const isTyping = ({ target }: Event): boolean =>
  target instanceof Element && target.matches("textarea, input[type=text], [role=textbox]");

/** Hear an event anywhere in the window, for as long as the component is shown. */
export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  handle: (event: WindowEventMap[Name]) => void,
): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: WindowEventMap[Name]) => latest.current(event);
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, [name]);
}

/** Hear the keys that are not meant for a text box or a dialog. */
export function useKeys(handle: (event: KeyboardEvent) => void): void {
  useWindowEvent("keydown", (event) => {
    const isTaken = event.defaultPrevented || isTyping(event);
    if (!isTaken && !document.querySelector("dialog[open]")) handle(event);
  });
}
