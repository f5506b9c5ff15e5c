/** Which panel is in sight. */
import type { PanelView, WorkbenchView } from "../engine/view";
import { store } from "../work/store";

/** In place of a panel's id: the first screen alone, or with every open panel under it. */
export const FIRST_SCREEN = "fit";
export const ALL_OPEN = "all";

/** The one panel that the user has chosen, unless it is hidden or omitted. */
export function chosenPanel({ panels, shown }: WorkbenchView): PanelView | undefined {
  const wanted = store.latest("open.shown", shown);
  return panels.find(({ id }) => id === wanted);
}

/** Bring a panel into sight. Resolves to it, once it has its contents. */
export async function showPanel(id: string): Promise<HTMLElement | null> {
  await store.dispatch({ id: "open.shown", value: id });
  await new Promise(requestAnimationFrame);
  const panel = document.querySelector<HTMLElement>(`[data-panel="${id}"]`);
  // On a phone the page scrolls, and the panel may start below the screen or under the pinned plot.
  const start = document.querySelector(".job-panels") ?? panel;
  if (start && (scrollY > 0 || start.getBoundingClientRect().top > innerHeight * 0.7)) {
    start.scrollIntoView();
  }
  return panel;
}
