/** An assignment's title and instructions above the view, and handing the work in. */
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { openReport } from "../export/Report";
import { isAssignment, RESULTS } from "../work/presentation";
import { store } from "../work/store";
import { LinkBox } from "./LinkBox";
import { useLink, useOutgoing } from "./outgoing";
import { RevealButton } from "./RevealButton";

function HandIn() {
  // The instructor chose an assignment's columns, and gets them all back.
  const outgoing = useOutgoing({ columns: store.document.assigned ? "all" : [], answers: true });
  const link = useLink(outgoing);
  return (
    <div class="stack sharing">
      <p>
        This link holds your work as it is now. Paste it into your course site, which is where it is
        handed in: Fitlens sends nothing.
      </p>
      <LinkBox link={link} rows={3} />
      {store.route === "workbench" && (
        <div class="dialog-actions">
          <p>Or hand in a report, on paper or as a PDF.</p>
          <button type="button" onClick={openReport}>
            Open the report
          </button>
        </div>
      )}
    </div>
  );
}

export function Assignment() {
  const [handingIn, setHandingIn] = useState(false);
  const { presentation } = store;
  const { title, instructions, hidden } = presentation;
  if (!isAssignment(presentation)) return null;
  return (
    <section class="assignment" aria-label="Assignment">
      <div>
        {title && <h2>{title}</h2>}
        {instructions && <p>{instructions}</p>}
      </div>
      <div class="group">
        {hidden.map((result) => (
          <RevealButton key={result} results={[result]} label={RESULTS[result].toLowerCase()} />
        ))}
        <button type="button" onClick={() => setHandingIn(true)}>
          Hand in
        </button>
      </div>
      {handingIn && (
        <Dialog title="Hand in your work" onClose={() => setHandingIn(false)}>
          {store.busy ? <p class="waiting">Waiting for Python…</p> : <HandIn />}
        </Dialog>
      )}
    </section>
  );
}
