/** One student: their marks in a dialog, and their own view in the workbench. */
import { ControlView } from "../controls/Controls";
import { Dialog } from "../controls/Dialog";
import { homeAddress } from "../engine/assets";
import type { Amendment } from "../engine/view";
import { CopyButton } from "../export/deliver";
import { packedName } from "../work/identity";
import { fromSource } from "../work/library";
import { queryOf, readLink } from "../work/links";
import { goTo, ownDocument } from "../work/navigation";
import { notice } from "../work/notice";
import { store } from "../work/store";
import { useAnswered } from "../work/useAnswer";
import { AnswerList, Box } from "./Answers";

/** The submission whose own view is open, so that the table can come back to its row. */
export const viewing = { submission: "" };

async function returnedWork(submission: string) {
  await store.settled();
  return store.ask({ id: "returned_work", submission, site: homeAddress });
}

/** The work opens apart from the instructor's own, and stays out of the address. */
export async function openOwnView(submission: string): Promise<void> {
  try {
    const { link } = await returnedWork(submission);
    const [route, origin] = ["workbench", `marking ${packedName(link)}`];
    if (store.route !== "marking") return; // A double click has opened it already.
    viewing.submission = submission;
    goTo(route, fromSource({ route, origin, open: () => readLink(queryOf(link)) }));
  } catch (error) {
    notice.show((error as Error).message);
  }
}

export function StudentDialog({ submission, onClose }: { submission: string; onClose(): void }) {
  const { answer: script, view } = useAnswered({ id: "script", submission });
  if (!script) return null;
  const amend = (changes: Amendment) => store.dispatch({ id: "amend", submission, changes });
  const detail = (name: "name" | "student_id" | "comment", label: string) => (
    // biome-ignore lint/a11y/noLabelWithoutControl: a Box is an input.
    <label>
      {label}
      <Box label={label} value={script[name]} commit={(text) => amend({ [name]: text.trim() })} />
    </label>
  );
  return (
    <Dialog title={`${script.who}: ${script.total}`} onClose={onClose}>
      <p class="sentence note">{script.source}</p>
      {script.flags.length > 0 && <p class="sentence warning">{script.flags.join(" ")}</p>}
      <div class="group">
        <button type="button" onClick={() => openOwnView(submission)}>
          View their work
        </button>
        <CopyButton clip={() => returnedWork(submission)}>Copy feedback</CopyButton>
        <ControlView control={script.counts} answeredFor={view} />
      </div>
      <div class="script-details">
        {detail("name", "Name")}
        {detail("student_id", "Student ID")}
        {detail("comment", "Comment on the whole")}
      </div>
      <AnswerList rows={script.answers} />
      {notice.text && <p class="sentence warning script-refusal">{notice.text}</p>}
    </Dialog>
  );
}

export function BackToMarking() {
  if (store.route === "marking") return null;
  return (
    <aside class="other-work" aria-label="Marking">
      <p>A student’s work. Nothing here changes their marks.</p>
      <button type="button" onClick={() => goTo("marking")}>
        Back to marking
      </button>
      <button type="button" onClick={() => goTo("workbench", ownDocument("workbench"))}>
        Back to my work
      </button>
    </aside>
  );
}
