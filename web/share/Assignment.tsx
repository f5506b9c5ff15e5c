/** An assignment's title and instructions, above the view. */
import { Pages } from "../controls/Pages";
import { goToSheet, sheetOnScreen } from "../homework/Sheet";
import { isAssignment, RESULTS } from "../work/presentation";
import { store } from "../work/store";
import { HandInButton } from "./HandIn";
import { RevealButton } from "./RevealButton";

export function Assignment() {
  const { presentation } = store;
  const { title, instructions, hidden } = presentation;
  if (!isAssignment(presentation)) return null;
  return (
    <section class="assignment" aria-label="Assignment">
      <div>
        {title && <h2>{title}</h2>}
        {instructions && (
          <Pages class="instructions" content={instructions}>
            <p>{instructions}</p>
          </Pages>
        )}
      </div>
      <div class="group">
        {hidden.map((result) => (
          <RevealButton key={result} results={[result]} label={RESULTS[result].toLowerCase()} />
        ))}
        {sheetOnScreen() ? (
          <button type="button" class="to-sheet primary" onClick={goToSheet}>
            Go to the questions
          </button>
        ) : (
          store.view && <HandInButton />
        )}
      </div>
    </section>
  );
}
