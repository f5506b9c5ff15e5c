/** Answers down a column, marked by keyboard: one question's, or one student's. */
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { AnswerRow, ReusableComment } from "../engine/view";
import { store } from "../work/store";
import { useAnswer } from "../work/useAnswer";

interface BoxProps {
  label: string;
  value: string;
  placeholder?: string;
  isMark?: boolean;
  /** Resolves to why the text was refused, if it was. */
  commit: (text: string) => Promise<string | null>;
}

/** A text box that counts once it is left, and keeps what is being typed through any redrawing. */
export function Box({ label, value, isMark, commit, ...rest }: BoxProps) {
  const input = useRef<HTMLInputElement>(null);
  const [isRefused, setRefused] = useState(false);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
    setRefused(false);
  }, [value]);
  return (
    <input
      {...rest}
      ref={input}
      type="text"
      aria-label={label}
      aria-invalid={isRefused}
      inputMode={isMark ? "decimal" : "text"}
      enterKeyHint="next"
      autocomplete="off"
      onFocus={({ currentTarget }) => isMark && currentTarget.select()}
      onChange={async ({ currentTarget }) => setRefused(!!(await commit(currentTarget.value)))}
    />
  );
}

const judge = ({ submission, question }: AnswerRow, given: { earned?: string; comment?: string }) =>
  store.dispatch({ id: "judge", submission, question, ...given });

function goToMark(item?: Element | null): void {
  item?.querySelector("input")?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "nearest" });
}

function reuse(row: AnswerRow, { comment, earned }: ReusableComment, item: Element): void {
  // Leaving the box first commits a mark that was typed, which the comment's own must not replace.
  const isTyped = item.querySelector("input")?.value !== row.earned;
  (document.activeElement as HTMLElement).blur();
  judge(row, earned && !isTyped ? { comment, earned } : { comment });
  goToMark(item.nextElementSibling ?? item);
}

interface ListProps {
  rows: AnswerRow[];
  comments?: ReusableComment[];
  onVisit?: (place: number) => void;
}

export function AnswerList({ rows, comments = [], onVisit }: ListProps) {
  const onKeyDown = (row: AnswerRow) => (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const [item, box] = [event.currentTarget as Element, event.target as HTMLElement];
    const inMark = box.inputMode === "decimal";
    const comment = inMark && comments.find(({ letter }) => letter === event.key);
    const isEnter = event.key === "Enter";
    const isUp = isEnter ? event.shiftKey : inMark && event.key === "ArrowUp";
    if (comment) reuse(row, comment, item);
    else if (isEnter || isUp || (inMark && event.key === "ArrowDown")) {
      box.blur();
      goToMark((isUp ? item.previousElementSibling : item.nextElementSibling) ?? item);
    } else return;
    event.preventDefault();
  };
  return (
    <ol class="answers-to-mark">
      {rows.map((row, place) => (
        <li
          key={row.submission + row.question}
          data-outcome={row.outcome}
          onKeyDown={onKeyDown(row)}
          onFocusIn={() => onVisit?.(place)}
        >
          <div>
            <b>{row.heading}</b>
            <p class={row.answer ? "said" : "sentence note"}>{row.answer || "No answer"}</p>
            {row.why && <p class="sentence note">{row.why}</p>}
          </div>
          <span class="out-of">
            <Box
              isMark
              label={`Marks for ${row.heading}`}
              value={row.earned}
              placeholder={row.computed}
              commit={(earned) => judge(row, { earned })}
            />
            / {row.out_of}
          </span>
          <Box
            label={`Comment for ${row.heading}`}
            value={row.comment}
            placeholder="Comment"
            commit={(comment) => judge(row, { comment })}
          />
        </li>
      ))}
    </ol>
  );
}

/** The mark that is being typed stays in its box, and a phone's keyboard stays up. */
const keepFocus = (event: Event) => event.preventDefault();

export function Column({ question }: { question: string }) {
  const column = useAnswer({ id: "answer_column", question });
  const [holder, place] = [useRef<HTMLDivElement>(null), useRef(0)];
  const list = useMemo(() => {
    const onVisit = (visited: number) => (place.current = visited);
    return (
      column && <AnswerList rows={column.answers} comments={column.comments} onVisit={onVisit} />
    );
  }, [column]);
  if (!column) return null;
  const give = (comment: ReusableComment) => {
    const item = holder.current?.querySelectorAll("li")[place.current];
    if (item) reuse(column.answers[place.current], comment, item);
  };
  return (
    <div class="answer-column" ref={holder}>
      {list}
      <section aria-label="Comments to reuse">
        <p class="sentence note">
          Type a mark, then Enter for the next answer or Tab for a comment. To give a comment again,
          with its mark, choose it here or type its letter in a mark’s box.
        </p>
        {column.comments.map((one) => (
          <button type="button" key={one.comment} onMouseDown={keepFocus} onClick={() => give(one)}>
            {one.letter && <kbd>{one.letter}</kbd>} <span>{one.comment}</span> <b>{one.earned}</b>
          </button>
        ))}
      </section>
    </div>
  );
}
