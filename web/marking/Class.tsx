/** The class as a table of students, and as a list of questions. */
import { useEffect, useMemo, useState } from "preact/hooks";
import { Check } from "../controls/Check";
import type { ClassRow, MarkingView } from "../engine/view";
import { openOwnView, StudentDialog, viewing } from "./Student";

const MOST_UNFOLDED = 5;

export function Unreadable({ view: { unreadable } }: { view: MarkingView }) {
  if (unreadable.length === 0) return null;
  return (
    <details class="sentence warning" open={unreadable.length <= MOST_UNFOLDED}>
      <summary>Unreadable, and so not marked: {unreadable.length}</summary>
      <ul>
        {unreadable.map(([source, problem], place) => (
          <li key={place}>
            <b>{source}</b> {problem}
          </li>
        ))}
      </ul>
    </details>
  );
}

function Row({ row, onOpen }: { row: ClassRow; onOpen: (id: string) => void }) {
  return (
    <tr class={row.counts ? undefined : "uncounted"}>
      <th scope="row">
        <button type="button" class="selector" onClick={() => onOpen(row.id)}>
          {row.who}
        </button>
        {row.flags.length > 0 && <small>{row.flags.join(" ")}</small>}
      </th>
      <td>{row.student_id}</td>
      <td>
        <b>{row.total}</b>
      </td>
      {row.marks.map(([earned, outcome], place) => (
        <td key={place} data-outcome={outcome}>
          {outcome === "blank" ? "–" : earned || "?"}
        </td>
      ))}
      <td>
        <button
          type="button"
          class="selector"
          id={row.id}
          aria-label={`View the work of ${row.who}`}
          onClick={() => openOwnView(row.id)}
        >
          View
        </button>
      </td>
    </tr>
  );
}

interface Props {
  view: MarkingView;
  onQuestion: (id: string) => void;
}

export function ClassTable({ view, onQuestion }: Props) {
  const [sought, setSought] = useState("");
  const [onlyFlagged, setOnlyFlagged] = useState(false);
  const [opened, setOpened] = useState("");
  useEffect(() => {
    document.getElementById(viewing.submission)?.focus();
    viewing.submission = "";
  }, []);
  const rows = useMemo(() => {
    const isWanted = ({ who, student_id, flags }: ClassRow) =>
      `${who} ${student_id}`.toLowerCase().includes(sought.trim().toLowerCase()) &&
      (!onlyFlagged || flags.length > 0);
    return view.rows
      .filter(isWanted)
      .map((row) => <Row key={row.id} row={row} onOpen={setOpened} />);
  }, [view, sought, onlyFlagged]);
  return (
    <>
      <div class="controls">
        <input
          type="text"
          aria-label="Find a student"
          placeholder="Find a student"
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
        <Check checked={onlyFlagged} onChange={setOnlyFlagged}>
          Flagged only
        </Check>
        <p class="sentence note">
          Choose a name to change marks. – no answer, ? to mark, <u>underlined</u> marked by you.
        </p>
      </div>
      <div class="table class-table">
        <table aria-label="The class">
          <thead>
            <tr>
              <th scope="col">Name</th>
              <th scope="col">Student ID</th>
              <th scope="col">Total</th>
              {view.questions.map(({ id, title }, place) => (
                <th key={id} scope="col">
                  <button
                    type="button"
                    class="selector"
                    title={title}
                    onClick={() => onQuestion(id)}
                  >
                    Q{place + 1}
                  </button>
                </th>
              ))}
              <th scope="col">Work</th>
            </tr>
          </thead>
          <tbody>{rows}</tbody>
        </table>
      </div>
      {rows.length === 0 && <p class="sentence note">No student matches.</p>}
      {opened && <StudentDialog submission={opened} onClose={() => setOpened("")} />}
    </>
  );
}

export function Questions({ view, onQuestion }: Props) {
  return (
    <ol class="question-rates">
      {view.questions.map(({ id, title, prompt, worth, success, rate, slips, unmarked }, place) => (
        <li key={id}>
          <div>
            <button type="button" class="selector" onClick={() => onQuestion(id)}>
              Q{place + 1} {title}
            </button>{" "}
            <span class="sentence note">{worth}</span>
            <p class="sentence note">{prompt}</p>
          </div>
          <p class="rate">
            <progress aria-label={`Success on Q${place + 1}`} value={success ?? 0} />
            <b>{rate}</b>
          </p>
          <ul>
            {unmarked > 0 && <li data-outcome="unmarked">{unmarked} to mark</li>}
            {slips.map((slip) => (
              <li key={slip}>{slip}</li>
            ))}
          </ul>
        </li>
      ))}
    </ol>
  );
}
