/** Addresses: `#/`, `#/workbench`, `#/marking` and `#/lessons/<name>/<step>`. */
import { manifest, readAsset } from "./assets";
import type { PageContent } from "./view";

/** The route that a path leads to. A lesson opens at its first step, and an unknown path at home. */
export function resolveRoute(path: string): string {
  const [section, name, step] = path.split("/");
  if (section === "workbench" || section === "marking") return section;
  const lesson = section === "lessons" && manifest.lessons.find((card) => card.name === name);
  if (!lesson) return "home";
  return `lessons/${name}/${lesson.steps.includes(step) ? step : lesson.steps[0]}`;
}

export const routeOf = (hash: string): string => resolveRoute(hash.slice(2).split("?")[0]);
export const hashOf = (route: string): string => (route === "home" ? "#/" : `#/${route}`);

/** The steps of a lesson are one page, with one state. */
export const pageOf = (route: string): string => route.split("/").slice(0, 2).join("/");

/** The routes of all the steps of a route's lesson. Other pages have none. */
export function stepsOf(route: string): string[] {
  const page = pageOf(route);
  const lesson = manifest.lessons.find(({ name }) => page === `lessons/${name}`);
  return lesson?.steps.map((step) => `${page}/${step}`) ?? [];
}

export async function loadContent(page: string): Promise<PageContent> {
  manifest.pages[page] ??= await readAsset(page, (content) => content.json());
  return manifest.pages[page];
}
