/** Bringing a panel into sight. */
import type { Target } from "../engine/view";
import { store } from "../work/store";

/** Some contents, such as the table's rows, come this long after the view. */
const SETTLING_MS = 1000;

/** Keep as much of a panel in sight as will fit, until it has settled or the user moves on. */
export function reveal(panel: Element): void {
  const observer = new ResizeObserver(() => {
    const room = Math.min(innerHeight, panel.parentElement?.clientHeight ?? 0);
    panel.scrollIntoView({ block: panel.clientHeight > room ? "start" : "nearest" });
  });
  observer.observe(panel);
  const listening = new AbortController();
  const stop = () => {
    observer.disconnect();
    listening.abort();
  };
  setTimeout(stop, SETTLING_MS);
  for (const type of ["pointerdown", "keydown", "wheel"]) {
    addEventListener(type, stop, { signal: listening.signal });
  }
}

/** The field that opens a panel. */
export const panelField = (id: string) => `open.${id}` as Target;

/** Open a panel, and scroll to it once it has its contents. */
export async function showPanel(id: string): Promise<HTMLElement | null> {
  await store.dispatch({ id: panelField(id), value: true });
  await new Promise(requestAnimationFrame);
  const panel = document.querySelector<HTMLElement>(`[data-panel="${id}"]`);
  if (panel) reveal(panel);
  return panel;
}
