/** Join each lesson's words to its pre-rendered views, in the work folder that holds those. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LessonCard, LessonView, PageContent, Reply, StepProse } from "../engine/view";
import { decode, type StoredWire } from "../engine/wire";
import { still } from "../export/staticView";
import { readLesson } from "./prose";

const work = process.argv[2];
const write = (name: string, text: string) => writeFileSync(join(work, name), text);
const views: Record<string, StoredWire> = JSON.parse(
  readFileSync(join(work, "views.json"), "utf8"),
);

function viewAt(route: string) {
  const reply = decode<Reply>(views[route]);
  if ("error" in reply) throw new Error(`${route}: ${reply.error}`);
  return reply.view;
}

function checkSlots(route: string, step: StepProse): void {
  const { values } = viewAt(route) as LessonView;
  for (const [, name] of JSON.stringify(step).matchAll(/data-slot=\\"(\w+)/g)) {
    if (!(name in values)) throw new Error(`${route} gives no value for {{${name}}}.`);
  }
}

const pages: Record<string, PageContent> = {};
for (const [route, view] of Object.entries(views)) {
  const page = route.split("/").slice(0, 2).join("/");
  pages[page] ??= { views: {}, steps: [] };
  pages[page].views[route] = view;
  viewAt(route);
}

const lessons = Object.keys(pages)
  .filter((page) => page.startsWith("lessons/"))
  .map((page): LessonCard => {
    const { title, summary, steps } = readLesson(
      readFileSync(`web/${page.replace("/", "/words/")}.md`, "utf8"),
    );
    const routes = steps.map(({ id }) => `${page}/${id}`);
    if (routes.join() !== Object.keys(pages[page].views).join()) {
      throw new Error(`The steps of ${page} differ between its Markdown and its Python.`);
    }
    for (const [i, step] of steps.entries()) checkSlots(routes[i], step);
    pages[page].steps = steps;
    return { name: page.split("/")[1], title, summary, steps: steps.map(({ id }) => id) };
  });

write("pages.json", JSON.stringify(pages));
write("lessons.json", JSON.stringify(lessons));
write("still.html", still("Fitlens", viewAt("workbench").scene));
