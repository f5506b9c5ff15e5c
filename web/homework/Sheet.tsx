/** The student's sheet. It can stand anywhere on the workbench; Python gives all of its words. */
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { Sentences, Stats } from "../controls/Results";
import type { HomeworkSheet, QuestionResult, QuestionView, WorkbenchView } from "../engine/view";
import { store } from "../work/store";

const LONGEST = { name: 200, answer: 5000 };
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

export const sheetOnScreen = () => (store.view as WorkbenchView | null)?.homework;

export const optionsOf = ({ options, masked }: QuestionView): string[] =>
  masked && store.hidden.some((result) => masked.reveals.includes(result))
    ? masked.options
    : options;

/** The keyboard goes on from the top of the sheet, which comes into sight. */
export function goToSheet(): void {
  const heading = document.querySelector<HTMLElement>(".homework h2");
  heading?.focus();
  heading?.scrollIntoView();
}

interface Props {
  question: QuestionView;
  stage: HomeworkSheet["stage"];
}

function Result({ result, stage }: { result: QuestionResult; stage: Props["stage"] }) {
  const { outcome, verdict, why, expected, lessons, comment } = result;
  return (
    <div class="result" data-outcome={outcome}>
      <b>{verdict}</b>
      {why && (
        <p>
          <b>Why is my answer different?</b> {why}
          {lessons.map(([step, label]) => (
            <a key={step} href={`#/lessons/${step}`}>
              {label}
            </a>
          ))}
        </p>
      )}
      {expected && (
        <details open={stage === "returned"}>
          <summary>The answer</summary>
          {expected}
        </details>
      )}
      {comment && <p class="comment">{comment}</p>}
    </div>
  );
}

function Question({ question, stage }: Props) {
  const { id, prompt, worth, form, hint, remark, on_plot, result } = question;
  const promptId = useId();
  const gesture = useRef(Symbol()).current;
  const typed = store.pending.findLast(
    (action) => action.id === "answers" && "question" in action && action.question === id,
  );
  const answer = typed ? (typed as { value: string }).value : question.answer;
  const isPractice = stage === "practice" || stage === "drill";
  const disabled = stage === "returned";
  const give = (value: string) =>
    store.dispatch({ id: "answers", question: id, value }, { gesture });
  const check = (value: string) =>
    isPractice && store.dispatch({ id: "checked", question: id, value }, { gesture });
  const choose = (value: string) => {
    give(value);
    check(value);
  };
  const selected = on_plot && form === "row" ? store.view?.selected : null;
  useEffect(() => void (selected && choose(String(selected.index + 1))), [selected?.index]);
  const togglePlot = () => {
    store.dispatch({ id: "selected", value: null });
    store.dispatch({ id: "on_plot", value: on_plot ? "" : id });
  };
  const named = { "aria-labelledby": promptId, "data-question": id };
  const box = {
    ...named,
    value: answer,
    readOnly: disabled,
    maxLength: LONGEST.answer,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => give(currentTarget.value),
  };
  return (
    <li>
      <p id={promptId}>
        {prompt} <small>{worth}</small>
      </p>
      {form === "written" && <textarea rows={3} {...box} />}
      {form === "choice" && (
        <div role="radiogroup" {...named}>
          {optionsOf(question).map((option, k) => (
            <label key={k}>
              <input
                type="radio"
                name={promptId}
                checked={answer === String(k)}
                disabled={disabled}
                onChange={() => choose(String(k))}
              />
              {option}
            </label>
          ))}
        </div>
      )}
      {form !== "written" && form !== "choice" && (
        <div class="group">
          {form !== "line" && (
            <input
              type="text"
              placeholder={hint}
              {...AS_TYPED}
              {...box}
              onChange={({ currentTarget }) => check(currentTarget.value)}
            />
          )}
          {question.plot_help && !disabled && (
            <button type="button" aria-pressed={on_plot} onClick={togglePlot}>
              {form === "line" ? "Place the line" : "Pick on the plot"}
            </button>
          )}
          {isPractice && (
            <button type="button" aria-describedby={promptId} onClick={() => check(answer)}>
              Check
            </button>
          )}
        </div>
      )}
      {on_plot && <p class="sentence note">{question.plot_help}</p>}
      {form === "line" && answer && <p class="sentence note">{question.in_words}</p>}
      {remark && <p class="sentence warning remark">{remark}</p>}
      <div aria-live="polite">{result && <Result result={result} stage={stage} />}</div>
    </li>
  );
}

interface WhoProps {
  id: "student_name" | "identify";
  label: string;
  value: string;
  readOnly: boolean;
}

function Who({ id, label, value, readOnly }: WhoProps) {
  const gesture = useRef(Symbol()).current;
  return (
    <label>
      {label}
      <input
        type="text"
        {...(id === "identify" && AS_TYPED)}
        maxLength={LONGEST.name}
        readOnly={readOnly}
        value={store.latest(id, value)}
        onInput={({ currentTarget }) =>
          store.dispatch({ id, value: currentTarget.value }, { gesture })
        }
      />
    </label>
  );
}

/** `children` are the way to hand the work in. */
export function Sheet({ children }: { children: ComponentChildren }) {
  const sheet = sheetOnScreen();
  if (!sheet) return null;
  const { stage, questions } = sheet;
  const another = async () => {
    store.document.setHidden(null);
    await store.dispatch({ id: "next_problem" });
    goToSheet();
  };
  const readOnly = stage === "returned";
  return (
    <section class="homework stack" aria-label="Questions">
      <header>
        <h2 tabIndex={-1}>{sheet.heading}</h2>
        <p role="status">{sheet.progress}</p>
      </header>
      {stage !== "drill" && (
        <div class="who">
          <Who id="student_name" label="Your name" value={sheet.name} readOnly={readOnly} />
          <Who id="identify" label="Student ID" value={sheet.student_id} readOnly={readOnly} />
        </div>
      )}
      <Sentences sentences={sheet.notes} />
      <Stats stats={sheet.givens} />
      <ol>
        {questions.map((question) => (
          <Question key={question.id} question={question} stage={stage} />
        ))}
      </ol>
      {stage === "drill" ? (
        <button type="button" class="primary" onClick={another}>
          Another problem
        </button>
      ) : (
        !readOnly && children
      )}
    </section>
  );
}
