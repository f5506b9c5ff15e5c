/** Join each lesson's words to its pre-rendered views, in the work folder that holds those. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type {
  HomeView,
  LessonCard,
  LessonView,
  PageContent,
  Reply,
  StepProse,
} from "../engine/view";
import { decode, type StoredWire } from "../engine/wire";
import { staticHtml } from "../export/staticView";
import { readGlossary, readLesson } from "./prose";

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

const read = (path: string) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
const { glossary, marker } = readGlossary(read("web/lessons/glossary.md"));
const { course } = viewAt("home") as HomeView;

const lessons = Object.keys(pages)
  .filter((page) => page.startsWith("lessons/"))
  .map((page): LessonCard => {
    const name = page.split("/")[1];
    const { title, summary, steps } = readLesson(read(`web/lessons/words/${name}.md`), marker);
    const routes = steps.map(({ id }) => `${page}/${id}`);
    if (routes.join() !== Object.keys(pages[page].views).join()) {
      throw new Error(`The steps of ${page} differ between its Markdown and its Python.`);
    }
    for (const [i, step] of steps.entries()) checkSlots(routes[i], step);
    pages[page].steps = steps;
    return { name, title, summary, steps: steps.map(({ id }) => id), ...course[name] };
  });

// Each of these becomes an asset, unless the page itself holds it.
write("pages.json", JSON.stringify({ ...pages, glossary }));
write("lessons.json", JSON.stringify(lessons));
write("static.html", staticHtml("Fitlens", viewAt("workbench").scene));
