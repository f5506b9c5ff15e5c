/** The main path: through each lesson's steps, but for those from a paper, and on to the next. */
import { manifest } from "../engine/assets";
import { pageOf } from "../engine/routes";
import type { LessonCard } from "../engine/view";

export const lessonAt = (route: string): LessonCard | undefined =>
  manifest.lessons.find(({ name }) => pageOf(route) === `lessons/${name}`);

export const routeTo = ({ name, steps }: LessonCard, step = steps[0]) => `lessons/${name}/${step}`;

/** The nearest step of the main path after (1) or before (−1) any step. */
export function neighbour(route: string, by: 1 | -1): string | undefined {
  const steps = manifest.lessons.flatMap((lesson) =>
    lesson.steps.map((step) => ({
      route: routeTo(lesson, step),
      isMain: !lesson.paper_steps.includes(step),
    })),
  );
  if (by < 0) steps.reverse();
  const place = steps.findIndex((step) => step.route === route);
  return steps.slice(place + 1).find(({ isMain }) => isMain)?.route;
}
