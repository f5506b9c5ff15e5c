import type { LessonView, StepProse } from "../engine/view";

/** A step's words for the data on screen: Python says which facts hold, and whether to ask. */
export function wordsFor(step: StepProse, { facts, asks, unsuited }: LessonView): StepProse {
  const variants = Object.entries(step.variants ?? {}).filter(([fact]) => facts.includes(fact));
  const words: StepProse = Object.assign({}, step, ...variants.map(([, parts]) => parts));
  const { id, title, question } = words;
  if (unsuited) return { id, title, intro: "", isCheck: false };
  if (!asks || !question) return { ...words, question: undefined };
  const options = question.options.map((option) =>
    option.fact ? { ...option, right: facts.includes(option.fact) } : option,
  );
  return { ...words, question: { ...question, options } };
}
