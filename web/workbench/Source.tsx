/** Above the plot: where the data came from, how the file was read, and what that left in doubt. */
import { Controls } from "../controls/Controls";
import { Sentences } from "../controls/Results";
import { Still } from "../controls/Still";
import type { WorkbenchView } from "../engine/view";
import { FindingsFlag } from "./Findings";
import { showPanel } from "./reveal";
import { Tally } from "./table/Tally";

export function Source({
  view: { title, credit, reading, tally, findings },
}: {
  view: WorkbenchView;
}) {
  const about = reading?.summary ?? credit;
  return (
    <div class="origin">
      <div class="source">
        <p title={`${title}: ${about}`}>
          <b>{title}</b> {about}
        </p>
        {/* A count that appeared during a drag could push the plot from under the pointer. */}
        <Still>
          <Tally tally={tally} />
        </Still>
        {reading && (
          <button
            type="button"
            aria-label="Change how the file is read"
            onClick={async () => (await showPanel("reading"))?.focus({ preventScroll: true })}
          >
            Change
          </button>
        )}
        <FindingsFlag findings={findings} />
      </div>
      {reading?.doubts.map(({ sentences, controls }) => (
        <div key={sentences[0].text} class="doubt">
          <Sentences sentences={sentences} />
          <Controls controls={controls} />
        </div>
      ))}
    </div>
  );
}
