/** The page at `#/marking`. */
import { useState } from "preact/hooks";
import { Controls } from "../controls/Controls";
import { Icon } from "../controls/Icon";
import { Sentences, Stats } from "../controls/Results";
import { UndoButton } from "../controls/UndoButtons";
import { useTitle } from "../controls/useTitle";
import { homeAddress } from "../engine/assets";
import type { MarkingView, MarksWanted } from "../engine/view";
import { fromBase64 } from "../engine/wire";
import { DownloadButton } from "../export/deliver";
import { fileName } from "../export/Report";
import { RecentWork } from "../share/RecentWork";
import { until } from "../work/changes";
import { create } from "../work/library";
import { isEmbed } from "../work/mode";
import { goTo } from "../work/navigation";
import { nameOf } from "../work/record";
import { store } from "../work/store";
import { DropZone } from "../workbench/opening";
import { Column } from "./Answers";
import { ClassTable, Questions, Unreadable } from "./Class";
import { Intake, reading, receiveDropped } from "./intake";

const TABS = ["Class", "Questions", "Answers"] as const;

const called = () => fileName(nameOf(store.document));

/** What goes out must have all that has come in, and the last mark that was typed. */
const caughtUp = () => until(() => !reading).then(() => store.settled());

async function marksFile(layout: MarksWanted["layout"]): Promise<File> {
  await caughtUp();
  const text = await store.ask({ id: "marks_csv", layout });
  const name = `${called()}${layout === "canvas" ? "-canvas" : ""}.csv`;
  return new File(["\uFEFF", text], name, { type: "text/csv" });
}

async function feedbackFile(): Promise<File> {
  await caughtUp();
  const packed = await store.ask({ id: "feedback_zip", site: homeAddress });
  return new File([fromBase64(packed)], `${called()}-feedback.zip`, { type: "application/zip" });
}

function Marks({ view }: { view: MarkingView }) {
  const { questions } = view;
  const [tab, setTab] = useState<(typeof TABS)[number]>("Class");
  const [chosen, setChosen] = useState("");
  const question =
    questions.find(({ id }) => id === chosen) ??
    questions.find(({ unmarked }) => unmarked) ??
    questions[0];
  const onQuestion = (id: string) => {
    setChosen(id);
    setTab("Answers");
  };
  return (
    <>
      <div class="group summary">
        <Stats stats={view.stats} />
        <div class="group">
          <DownloadButton class="primary" file={() => marksFile("plain")}>
            <Icon name="save" />
            Download marks
          </DownloadButton>
          {view.on_canvas && (
            <DownloadButton file={() => marksFile("canvas")}>Download for Canvas</DownloadButton>
          )}
          <DownloadButton file={feedbackFile}>Download feedback</DownloadButton>
        </div>
      </div>
      <div class="controls">
        <div class="control" role="radiogroup" aria-label="Show">
          <div class="segments">
            {TABS.map((name) => (
              <label key={name}>
                <input
                  type="radio"
                  name="marking"
                  checked={name === tab}
                  onChange={() => (name === "Answers" ? onQuestion(question.id) : setTab(name))}
                />
                {name}
              </label>
            ))}
          </div>
        </div>
        {tab === "Answers" && (
          <select
            aria-label="Question"
            value={question.id}
            onChange={({ currentTarget }) => setChosen(currentTarget.value)}
          >
            {questions.map(({ id, title, unmarked }, place) => (
              <option key={id} value={id}>
                Q{place + 1} {title} {unmarked > 0 && `(${unmarked} to mark)`}
              </option>
            ))}
          </select>
        )}
      </div>
      {tab === "Class" && (
        <>
          <div class="group">
            {view.against && <Controls controls={[view.against]} />}
            <Sentences sentences={view.notes} />
          </div>
          <Unreadable view={view} />
          <ClassTable view={view} onQuestion={onQuestion} />
        </>
      )}
      {tab === "Questions" && <Questions view={view} onQuestion={onQuestion} />}
      {tab === "Answers" && (
        <>
          <h2>{question.prompt}</h2>
          <Column key={question.id} question={question.id} />
        </>
      )}
    </>
  );
}

export function Marking() {
  const view = store.view as MarkingView | null;
  const { document } = store;
  const hasBegun = document.present.state !== null;
  const title = document.name || view?.title || document.title || "Marking";
  useTitle(title);
  return (
    <main class="marking stack">
      <div class="group">
        <h1 data-start tabIndex={-1}>
          {title}
        </h1>
        {reading > 0 && <progress aria-label="Reading" />}
        <Intake isFirst={!view?.rows.length} />
        {hasBegun && (
          <button type="button" onClick={() => goTo("marking", create("marking"))}>
            New marking
          </button>
        )}
        {isEmbed && <RecentWork />}
        {(hasBegun || document.peek("redo")) && (
          <div class="group">
            <UndoButton direction="undo" />
            <UndoButton direction="redo" />
          </div>
        )}
      </div>
      {view?.rows.length ? (
        <Marks key={document} view={view} />
      ) : (
        <>
          {view && <Unreadable view={view} />}
          {view && <Sentences sentences={view.notes} />}
          <div class="invitation stack">
            <h2 aria-live="polite">
              {reading || !view ? "Reading and marking…" : "Drop your students’ submissions here"}
            </h2>
            <p>
              Their files, a folder, or the zip from Moodle or Canvas. Every mark is computed
              afresh, and late work can be added at any time.
            </p>
            <p class="sentence note">
              The class stays in this browser: Share and “Save offline copy” leave it out.{" "}
              {view?.limits}
            </p>
          </div>
        </>
      )}
      <DropZone words="Drop the submissions to mark them" take={receiveDropped} />
    </main>
  );
}
