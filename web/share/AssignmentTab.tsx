import { useContext } from "preact/hooks";
import { Check } from "../controls/Check";
import type { WorkbenchView } from "../engine/view";
import { Questions } from "../homework/Questions";
import { sheetOnScreen } from "../homework/Sheet";
import type { Contents } from "../work/contents";
import { fingerprint } from "../work/identity";
import { fromSource } from "../work/library";
import { goTo } from "../work/navigation";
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
import { type Outgoing, useLink, useOutgoing } from "./outgoing";

const EXAMPLES = { fit: "", equation: ", slope and intercept", statistics: ": r, R² and the rest" };

const change = (changes: Partial<Presentation>) => store.document.setPresentation(changes);

/** Questions make an assignment, and an assignment is known by its presentation. */
function ensureTitle(): void {
  const { title } = store.whole as WorkbenchView;
  if (!isAssignment(store.presentation))
    change({ title: `Homework: ${title}`.slice(0, LONGEST.title) });
}

function onAdd(kind: string | null): void {
  ensureTitle();
  // A line is not placed by eye if it can be traced.
  if (kind === "line") change({ hidden: withItem(store.presentation.hidden, "fit", true) });
}

function clear(): void {
  change(PLAIN);
  if (sheetOnScreen()) store.dispatch({ id: "clear_questions" });
}

/** Open what a student will get, as a document of its own. */
function preview(contents: Contents): void {
  const { route, document } = store;
  const version = fingerprint(JSON.stringify([contents.snapshot.state, contents.presentation]));
  const origin = `preview ${document.id} ${version}`;
  goTo(route, fromSource({ route, origin, open: async () => contents }));
}

/** The page behind the dialog changes too, so the instructor sees what the students will. */
export function AssignmentTab() {
  const { presentation } = store;
  const { title, instructions, hidden } = presentation;
  const { columns } = useContext(ChosenColumns);
  const outgoing = useOutgoing({ columns, answers: false });
  // A link must not leave out what Python has yet to hear of.
  const ready: Outgoing = store.pending.length > 0 ? {} : outgoing;
  const link = useLink(ready);
  const hasQuestions = !!sheetOnScreen();
  return (
    <div class="stack" onFocusOut={() => sheetOnScreen() && !store.busy && ensureTitle()}>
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
          rows={2}
          maxLength={LONGEST.instructions}
          placeholder="Guess r, then reveal it. Which point matters most? Hand in your link."
          value={instructions}
          onInput={({ currentTarget }) => change({ instructions: currentTarget.value })}
        />
      </label>
      {store.route === "workbench" && <Questions onAdd={onAdd} />}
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
          Students hand in through your course site.{" "}
          {hasQuestions && <a href="#/marking">Mark their work</a>}
        </p>
        <div class="group">
          <button
            type="button"
            aria-disabled={!isAssignment(presentation)}
            onClick={() => isAssignment(presentation) && ready.contents && preview(ready.contents)}
          >
            Preview as a student
          </button>
          <button type="button" aria-disabled={!isAssignment(presentation)} onClick={clear}>
            Clear
          </button>
        </div>
      </div>
    </div>
  );
}
