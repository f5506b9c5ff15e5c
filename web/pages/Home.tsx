/** The course in its units, how far the reader has got, and a way straight to one's own data. */
import { Icon } from "../controls/Icon";
import { useTitle } from "../controls/useTitle";
import { manifest } from "../engine/assets";
import { hashOf, pageOf } from "../engine/routes";
import type { HomeView, LessonCard } from "../engine/view";
import { PracticeButton } from "../homework/Practice";
import { goAlong } from "../lessons/carrying";
import { routeTo } from "../lessons/course";
import { takeAgain } from "../lessons/Heading";
import { type Begun, type Standing, useProgress } from "../lessons/useProgress";
import { Picture } from "../plot/Plot";
import { byId, missing } from "../work/library";
import { store } from "../work/store";
import { OpenButton } from "../workbench/opening";
import { Licences } from "./Licences";

/** It names the document whose progress is shown, since the tab may have been at another. */
const addressOf = (lesson: LessonCard, progress?: Standing) =>
  progress
    ? `${hashOf(routeTo(lesson, progress.resume ?? undefined))}?d=${encodeURIComponent(progress.id)}`
    : `#/lessons/${lesson.name}`;

const documentOf = async (lesson: LessonCard, { id }: Standing) =>
  (await byId(pageOf(routeTo(lesson)), id)) ?? missing(routeTo(lesson));

function Card({ lesson, progress }: { lesson: LessonCard; progress?: Standing }) {
  const picture = (store.view as HomeView | null)?.pictures[lesson.name];
  const isFinished = progress?.resume === null;
  const steps = lesson.steps.length - lesson.paper_steps.length;
  return (
    <li class={isFinished ? "finished" : undefined}>
      <a href={addressOf(lesson, progress)}>
        <div class="picture">{picture && <Picture figure={picture} />}</div>
        <h3>
          <span>{manifest.lessons.indexOf(lesson) + 1}</span> {lesson.title}
        </h3>
        <p>{lesson.summary}</p>
      </a>
      <div class="standing">
        {!progress && `${steps} steps`}
        {progress && !isFinished && (
          <label>
            <progress value={progress.done} max={steps} />
            {progress.done} of {steps} steps
          </label>
        )}
        {isFinished && (
          <>
            <b>✓ Finished</b>
            <button
              type="button"
              class="quiet"
              aria-label={`Take again: ${lesson.title}`}
              onClick={() => takeAgain(lesson, documentOf(lesson, progress))}
            >
              Take again
            </button>
          </>
        )}
        {progress?.data && <span class="on-data">On {progress.data}</span>}
      </div>
    </li>
  );
}

interface UnitProps {
  number: number;
  lessons: LessonCard[];
  begun: Begun;
}

function Unit({ number, lessons, begun }: UnitProps) {
  const [{ unit, optional }] = lessons;
  return (
    <section class="unit">
      <hgroup>
        <p>Unit {number}</p>
        <h2>{unit}</h2>
        {optional && <p class="tag">Optional</p>}
      </hgroup>
      <ol class="path">
        {lessons.map((lesson) => (
          <Card key={lesson.name} lesson={lesson} progress={begun.get(lesson)} />
        ))}
      </ol>
      <div class="group">
        <PracticeButton unit={unit} />
      </div>
    </section>
  );
}

/** On with the lesson last worked on or, if that is finished, the next one that is not. */
function Resume({ begun }: { begun: Begun }) {
  const { lessons } = manifest;
  const [latest = lessons[0]] = begun.keys();
  const lesson = [...lessons.slice(lessons.indexOf(latest)), ...lessons].find(
    (one) => begun.get(one)?.resume !== null,
  );
  if (!lesson) return null;
  const [last, progress] = [begun.get(latest), begun.get(lesson)];
  // A lesson that is new takes the data of the one just finished.
  const begin = (event: MouseEvent) => {
    if (progress || !last || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goAlong(routeTo(lesson), documentOf(latest, last));
  };
  return (
    <a class="button primary" id="resume" href={addressOf(lesson, progress)} onClick={begin}>
      {begun.size > 0 ? `Continue: ${lesson.title}` : "Start the first lesson"}
    </a>
  );
}

/** A clicker goes on with the course. */
export function goOn(by: 1 | -1): void {
  if (by > 0) document.getElementById("resume")?.click();
}

export function Home() {
  useTitle("Lessons");
  const begun = useProgress();
  const units = [...new Set(manifest.lessons.map(({ unit }) => unit))];
  return (
    <main class="home">
      <div class="welcome">
        <h1 tabIndex={-1} data-start>
          See what a fit, r and R² really say
        </h1>
        <p>
          Short lessons where you predict, drag and find out. Then use the same tools on your own
          data, which never leave this device.
        </p>
        <div class="group">
          <Resume begun={begun} />
          <OpenButton />
          <a class="button" href="#/workbench">
            Go to the workbench
          </a>
        </div>
      </div>
      {units.map((title, place) => (
        <Unit
          key={title}
          number={place + 1}
          lessons={manifest.lessons.filter(({ unit }) => unit === title)}
          begun={begun}
        />
      ))}
      <a class="destination" href="#/workbench">
        <Icon name="lens" />
        <div>
          <h2>Your own data</h2>
          <p>Open a file or paste a table, fit a line or a curve, and check it.</p>
        </div>
        <Icon name="next" />
      </a>
      <footer>
        <p>
          The lessons follow John L. Climent,{" "}
          <cite>Uses and Misuses of R² and r in Curve Fitting</cite>, and Maxwell Azubuike Ijomah,{" "}
          <cite>On the Misconception of R² for (r)² in a Regression Model</cite>.
        </p>
        <Licences />
      </footer>
    </main>
  );
}
