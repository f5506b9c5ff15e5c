import { useContext } from "preact/hooks";
import { Check } from "../controls/Check";
import {
  EVERY_RESULT,
  isAssignment,
  LONGEST,
  PLAIN,
  type Presentation,
  RESULTS,
} from "../work/presentation";
import { store } from "../work/store";
import { ChosenColumns, ColumnChoice } from "./ColumnChoice";
import { withItem } from "./fields";
import { LinkBox } from "./LinkBox";
import { useLink, useOutgoing } from "./outgoing";

const EXAMPLES = { fit: "", equation: ", slope and intercept", statistics: ": r, R² and the rest" };

const change = (changes: Partial<Presentation>) => store.document.setPresentation(changes);

/** The page behind the dialog changes too, so the instructor sees what the students will. */
export function AssignmentTab() {
  const { presentation } = store;
  const { title, instructions, hidden } = presentation;
  const { columns } = useContext(ChosenColumns);
  const outgoing = useOutgoing({ columns, answers: false });
  const link = useLink(outgoing);
  return (
    <div class="stack">
      <label class="field">
        Title
        <input
          type="text"
          maxLength={LONGEST.title}
          placeholder="Homework 3: the price of a used car"
          value={title}
          onInput={({ currentTarget }) => change({ title: currentTarget.value })}
        />
      </label>
      <label class="field">
        Instructions
        <textarea
          rows={3}
          maxLength={LONGEST.instructions}
          placeholder="Guess r, then reveal it. Which point matters most? Hand in your link."
          value={instructions}
          onInput={({ currentTarget }) => change({ instructions: currentTarget.value })}
        />
      </label>
      <fieldset>
        <legend>Hide until the student reveals them</legend>
        <div class="controls">
          {EVERY_RESULT.map((result) => (
            <Check
              key={result}
              checked={hidden.includes(result)}
              onChange={(wanted) => change({ hidden: withItem(hidden, result, wanted) })}
            >
              {RESULTS[result] + EXAMPLES[result]}
            </Check>
          ))}
        </div>
        <p class="sentence note">
          Hidden is not secret: a student can reveal a result at any time, and you will not know.
        </p>
      </fieldset>
      <ColumnChoice outgoing={outgoing} />
      <LinkBox link={link} rows={2} />
      <div class="dialog-actions">
        <p class="sentence note">
          Embeds and offline copies carry the assignment too, and none carries your answers.
          Students hand in a link or the printed report through your course site.
        </p>
        <button
          type="button"
          aria-disabled={!isAssignment(presentation)}
          onClick={() => change(PLAIN)}
        >
          Clear
        </button>
      </div>
    </div>
  );
}
