/** A step's words, in turn: the question, the reader's prediction, the task, the explanation. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import type { LessonView, StepProse } from "../engine/view";
import { store } from "../work/store";
import { wordsFor } from "./wordsFor";

/** HTML from our own build, whose slots are filled with live text. */
function Prose({ html, values }: { html: string; values: LessonView["values"] }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    for (const slot of element.current?.querySelectorAll("[data-slot]") ?? []) {
      const { text } = values[slot.getAttribute("data-slot") as string];
      if (slot.textContent !== text) slot.textContent = text;
    }
  });
  return <div class="prose" ref={element} dangerouslySetInnerHTML={{ __html: html }} />;
}

export function StepWords({ step: written, view }: { step: StepProse; view: LessonView }) {
  const step = wordsFor(written, view);
  const { question, isCheck, task, explanation, derivation, paper } = step;
  const { answer_field: answerField, explained_field: explainedField } = view;
  const answer = store.latest(answerField, view.answer);
  const explained = store.latest(explainedField, view.explained) && !!explanation;
  const chosen = answer === null ? undefined : question?.options[answer];
  const right = question?.options.find((option) => option.right);
  const [aside, setAside] = useState<string>();
  const prose = (html: string) => <Prose html={html} values={view.values} />;

  const verdict = chosen && (
    <div class={chosen.right ? "verdict right" : "verdict"}>
      {isCheck ? (
        <b>{chosen.right ? "✓ Right." : "✗ Not quite."}</b>
      ) : (
        <div class="recalled">
          <b>{chosen.right ? "✓ You predicted:" : "✗ You predicted:"}</b>
          {prose(chosen.label)}
        </div>
      )}
      {prose(chosen.feedback)}
      {!isCheck && right && right !== chosen && (
        <div class="recalled correction">
          <b>Answer:</b>
          {prose(right.label)}
        </div>
      )}
      {view.caveat && <p class="sentence note">{view.caveat}</p>}
    </div>
  );
  const asking = question && (
    <fieldset class="question">
      <legend>
        <h3>{isCheck ? "Check" : "Predict"}</h3>
        {prose(question.prompt)}
      </legend>
      {question.options.map(({ label }, i) => (
        <button
          key={i}
          type="button"
          aria-pressed={i === answer}
          onClick={() => store.dispatch({ id: answerField, value: i })}
        >
          {prose(label)}
        </button>
      ))}
    </fieldset>
  );

  // Beside the figures, the explanation takes the question's place. On a phone it follows them.
  return (
    <>
      <h2>{step.title}</h2>
      <div class={explained ? "stack asking past" : "stack asking"}>
        {view.unsuited && <p class="sentence warning">{view.unsuited}</p>}
        {prose(step.intro)}
        {asking}
        <div role="status">
          {isCheck && verdict}
          {task && (chosen || !question || explained) && (
            <div class="task">
              <h3>Try it</h3>
              {prose(task)}
            </div>
          )}
        </div>
      </div>
      {explanation && (
        <div class="stack explaining">
          <div class="stack" role="status">
            {explained && !isCheck && verdict}
            {explained && prose(explanation)}
          </div>
          <div class="group">
            <button
              type="button"
              class={explained ? undefined : chosen || !question ? "primary" : "quiet"}
              onClick={() => store.dispatch({ id: explainedField, value: !explained })}
            >
              {explained ? "Back to the question" : "Show the explanation"}
            </button>
            {explained && derivation && (
              <button type="button" onClick={() => setAside(derivation)}>
                The mathematics
              </button>
            )}
            {explained && paper && (
              <button type="button" class="quiet" onClick={() => setAside(paper)}>
                In the paper
              </button>
            )}
          </div>
        </div>
      )}
      {aside && (
        <Dialog title={step.title} onClose={() => setAside(undefined)}>
          {prose(aside)}
        </Dialog>
      )}
    </>
  );
}
