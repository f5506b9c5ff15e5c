/** A step's words, in turn: the question, the reader's prediction, the task, the explanation. */
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { TERM_ATTRIBUTES } from "../controls/Glossary";
import { useFitting } from "../controls/useFitting";
import type { LessonView, Option, StepProse } from "../engine/view";
import { store } from "../work/store";
import { answerIn, phaseOf } from "./phases";

interface WordsProps {
  step: StepProse;
  view: LessonView;
}

/** HTML from our own build, whose slots are filled with live text. */
function Prose({ html, view }: { html: string; view: LessonView }) {
  const element = useRef<HTMLDivElement>(null);
  const all = (selector: string) => element.current?.querySelectorAll(selector) ?? [];
  useLayoutEffect(() => {
    for (const term of all("[data-term]")) {
      for (const [name, value] of Object.entries(TERM_ATTRIBUTES)) {
        term.setAttribute(name, String(value));
      }
    }
  }, [html]);
  useLayoutEffect(() => {
    for (const slot of all("[data-slot]")) {
      const { text } = view.values[slot.getAttribute("data-slot") as string];
      if (slot.textContent !== text) slot.textContent = text;
    }
  });
  return <div class="prose" ref={element} dangerouslySetInnerHTML={{ __html: html }} />;
}

/** The words of a dialog, which must be seen whole too. */
function Aside({ html, view }: { html: string; view: LessonView }) {
  return (
    <div class="aside-words fitted" ref={useFitting(html)}>
      <Prose html={html} view={view} />
    </div>
  );
}

/** Gives the ref for words that the reader calls up, to bring them into sight when `cue` changes. */
function useArrival(cue: unknown) {
  const element = useRef<HTMLDivElement>(null);
  const last = useRef(cue);
  useLayoutEffect(() => {
    if (cue !== last.current) element.current?.scrollIntoView({ block: "nearest" });
    last.current = cue;
  }, [cue]);
  return element;
}

/** What was chosen and why it is right or wrong. With no choice, as in a lecture, just the answer. */
function Verdict({ step: { question, isCheck }, view }: WordsProps) {
  const right = question?.options.find((option) => option.right);
  const chosen = question?.options[answerIn(view) ?? -1];
  const recalled = (lead: string, html: string) => (
    <div class="recalled">
      <b>{lead}</b>
      <Prose html={html} view={view} />
    </div>
  );
  if (!right) return null;
  return (
    <div class={chosen && !chosen.right ? "verdict" : "verdict right"}>
      {!chosen && recalled("Answer:", right.label)}
      {chosen && isCheck && <b>{chosen.right ? "✓ Right." : "✗ Not quite."}</b>}
      {chosen && !isCheck && recalled(`${chosen.right ? "✓" : "✗"} You predicted:`, chosen.label)}
      <Prose html={(chosen ?? right).feedback} view={view} />
      {chosen && !chosen.right && !isCheck && (
        <div class="correction">{recalled("Answer:", right.label)}</div>
      )}
      {view.caveat && <p class="sentence note caveat">{view.caveat}</p>}
    </div>
  );
}

/** Options of a letter or a word share a row. */
const isBrief = ({ label }: Option) =>
  label.replace(/<.*?>|\n/g, "").length <= 8 && !label.includes("data-slot");

export function Asking({ step, view }: WordsProps) {
  const { question, isCheck, task, explanation } = step;
  const [answer, phase] = [answerIn(view), phaseOf(step, view)];
  const promptId = useId();
  const isPast = phase === "answer" && !!explanation;
  const hasVerdict = isCheck && (answer !== null || phase === "answer") && !isPast;
  return (
    <div class={isPast ? "stack asking past" : "stack asking"}>
      {view.unsuited && <p class="sentence warning">{view.unsuited}</p>}
      <Prose html={step.intro} view={view} />
      {question && (
        <div class="question">
          <div id={promptId}>
            <h3>{isCheck ? "Check" : "Predict"}</h3>
            <Prose html={question.prompt} view={view} />
          </div>
          <fieldset
            aria-labelledby={promptId}
            class={question.options.every(isBrief) ? "brief" : undefined}
          >
            {question.options.map(({ label }, i) => (
              <button
                key={i}
                type="button"
                aria-pressed={i === answer}
                onClick={() => store.dispatch({ id: view.answer_field, value: i })}
              >
                <Prose html={label} view={view} />
              </button>
            ))}
          </fieldset>
        </div>
      )}
      <div role="status" ref={useArrival(answer)}>
        {hasVerdict && <Verdict step={step} view={view} />}
        {task && phase !== "question" && (
          <div class="task">
            <h3>Try it</h3>
            <Prose html={task} view={view} />
          </div>
        )}
      </div>
    </div>
  );
}

/** Beside the figures, the explanation takes the question's place. Under them, it follows it. */
export function Explaining({ step, view }: WordsProps) {
  const { title, question, explanation, derivation, paper } = step;
  const phase = phaseOf(step, view);
  const isOpen = phase === "answer";
  const [aside, setAside] = useState<string>();
  const start = useArrival(isOpen);
  if (!explanation) return null;
  return (
    <div class="stack explaining" ref={start}>
      <div class="stack" role="status">
        {isOpen && question && answerIn(view) === null && (
          <div class="asked">
            <Prose html={question.prompt} view={view} />
          </div>
        )}
        {isOpen && <Verdict step={step} view={view} />}
        {isOpen && <Prose html={explanation} view={view} />}
      </div>
      <div class="group">
        <button
          type="button"
          class={{ question: "quiet", experiment: "primary", answer: undefined }[phase]}
          // The second half of a double click would close what the first has opened.
          onClick={({ detail }) =>
            detail < 2 && store.dispatch({ id: view.explained_field, value: !isOpen })
          }
        >
          {!isOpen ? "Show the explanation" : `Back to the ${question ? "question" : "task"}`}
        </button>
        {isOpen && derivation && (
          <button type="button" onClick={() => setAside(derivation)}>
            The mathematics
          </button>
        )}
        {isOpen && paper && (
          <button type="button" class="quiet" onClick={() => setAside(paper)}>
            In the paper
          </button>
        )}
      </div>
      {aside && (
        <Dialog title={title} onClose={() => setAside(undefined)}>
          <Aside html={aside} view={view} />
        </Dialog>
      )}
    </div>
  );
}
