/** A step goes from its question, through an experiment, to the answer. A clicker can take it. */
import { manifest } from "../engine/assets";
import { pageOf, stepsOf } from "../engine/routes";
import type { LessonView, StepProse } from "../engine/view";
import { until } from "../work/changes";
import { store } from "../work/store";
import { goAlong } from "./carrying";
import { neighbour } from "./course";
import { wordsFor } from "./wordsFor";

export type Phase = "question" | "experiment" | "answer";

/** The words of the step on screen. Until Python has chosen among them, they are as written. */
export function currentWords(): StepProse | undefined {
  const { route, view } = store;
  const written = manifest.pages[pageOf(route)]?.steps[stepsOf(route).indexOf(route)];
  return written && view ? wordsFor(written, view as LessonView) : written;
}

export const answerIn = (view: LessonView) => store.latest(view.answer_field, view.answer);
const isTried = (view: LessonView) => store.latest(view.tried_field, view.tried);

/** A check is marked as soon as it is answered. */
export function phaseOf(step: StepProse, view: LessonView): Phase {
  const isAnswered = !!step.question && answerIn(view) !== null;
  if (store.latest(view.explained_field, view.explained)) return "answer";
  if (isAnswered && !step.explanation) return "answer";
  return isAnswered || isTried(view) || !step.question ? "experiment" : "question";
}

/** The field that a press turns on (1) or off (−1), if the step has a phase in that direction. */
function fieldFor(step: StepProse, view: LessonView, by: 1 | -1) {
  if (by < 0) {
    if (store.latest(view.explained_field, view.explained)) return view.explained_field;
    return isTried(view) && answerIn(view) === null ? view.tried_field : undefined;
  }
  const phase = phaseOf(step, view);
  if (phase === "answer" || !(step.question || step.explanation)) return undefined;
  return phase === "question" && step.task ? view.tried_field : view.explained_field;
}

let presses = Promise.resolve();

/** One press of a clicker. Those that come while a step is still opening wait their turn. */
export function press(by: 1 | -1): void {
  presses = presses.then(async () => {
    await until(() => !!(store.view && currentWords()) || !store.busy);
    const [step, view] = [currentWords(), store.view as LessonView | null];
    const field = step && view && fieldFor(step, view, by);
    const route = neighbour(store.route, by);
    if (field) store.dispatch({ id: field, value: by > 0 });
    else if (route) await goAlong(route);
  });
}
