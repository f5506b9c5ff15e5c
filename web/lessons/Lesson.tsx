/** A lesson's step: its words beside its figures or, on a narrow screen, under them. */
import { Controls } from "../controls/Controls";
import { Icon } from "../controls/Icon";
import { Sentences, Stats, Tables } from "../controls/Results";
import { useFitting } from "../controls/useFitting";
import { useKeys } from "../controls/useKeys";
import { useTitle } from "../controls/useTitle";
import { hashOf, pageOf } from "../engine/routes";
import type {
  Control,
  LessonCard,
  LessonView,
  Result,
  Scene,
  Sentence,
  StepProse,
} from "../engine/view";
import { PracticeButton } from "../homework/Practice";
import { Figures } from "../plot/Figures";
import { pointMarks } from "../plot/picking";
import { isEmbed } from "../work/mode";
import { goTo } from "../work/navigation";
import { store } from "../work/store";
import { goAlong } from "./carrying";
import { lessonAt, neighbour, routeTo } from "./course";
import { FROM_THE_PAPER, Heading } from "./Heading";
import { answerIn, currentWords, phaseOf } from "./phases";
import { Asking, Explaining } from "./StepWords";

interface StepProps {
  lesson: LessonCard;
  step?: StepProse;
  view: LessonView | null;
}

const isInLesson = (route?: string): route is string =>
  !!route && pageOf(route) === pageOf(store.route);

/** It is there before the words are, so that it can take the focus at once. */
function Title({ lesson, step }: StepProps) {
  return (
    <hgroup>
      {step && lesson.paper_steps.includes(step.id) && (
        <p class="tag">{FROM_THE_PAPER} · optional</p>
      )}
      <h2 tabIndex={-1} data-start>
        {step?.title}
      </h2>
    </hgroup>
  );
}

function Onward({ lesson, step, view }: StepProps) {
  const [back, next] = [neighbour(store.route, -1), neighbour(store.route, 1)];
  const isFinished = step && view && phaseOf(step, view) === "answer";
  const endsUnit = !isEmbed && (!next || lessonAt(next)?.unit !== lesson.unit);
  const goOn = (event: MouseEvent) => {
    if (!next || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The second half of a double click would skip the step that the first has opened.
    if (event.detail !== 2) goAlong(next);
  };
  return (
    <nav class="onward" aria-label="Previous and next">
      <a class="button quiet" href={hashOf(isInLesson(back) ? back : "home")}>
        <Icon name="back" />
        {isInLesson(back) ? "Back" : "All lessons"}
      </a>
      {endsUnit && <PracticeButton unit={lesson.unit} />}
      <a
        class={isFinished ? "button primary" : "button"}
        href={hashOf(next ?? "workbench")}
        onClick={goOn}
      >
        {isInLesson(next) ? "Next" : next ? "Next lesson" : "Your own data"}
        <Icon name="next" />
      </a>
    </nav>
  );
}

type Tones = Sentence["tone"][];
const REMARKS: Tones = ["plain", "warning"];

/** A scene's sentences of some tones, as each has its own place. */
function Said({ in: { sentences }, tones }: { in: Scene; tones: Tones }) {
  return <Sentences sentences={sentences.filter(({ tone }) => tones.includes(tone))} />;
}

const Waiting = () => <p class="waiting">Waiting for Python…</p>;

function SideBySide(props: StepProps) {
  const { step, view } = props;
  const phase = step && view && `${phaseOf(step, view)} ${answerIn(view)}`;
  return (
    <>
      <div class="words fitted" ref={useFitting(`${phase}`)}>
        <Title {...props} />
        {step && view && <Asking step={step} view={view} />}
        {step && view && <Explaining step={step} view={view} />}
      </div>
      <div
        class="stage fitted"
        data-layout={view?.layout}
        ref={useFitting(`${!view} ${store.hidden}`)}
      >
        {!view && <Waiting />}
        {view && (
          <>
            <Stats stats={view.scene.stats} />
            <Said in={view.scene} tones={["equation"]} />
            <Figures figures={view.scene.figures} shareTools />
            <Controls controls={view.scene.controls} />
            <Tables tables={view.scene.tables} />
            <Said in={view.scene} tones={[...REMARKS, "note"]} />
          </>
        )}
      </div>
      <Onward {...props} />
    </>
  );
}

/** If a step opens with nothing to drag, its first control stays with the figures. */
function pinnedIn({ figures, controls }: Scene): Control[] {
  const isOpen = ({ reveals }: { reveals?: Result[] }) => !reveals?.includes("answer");
  const points = figures.filter(isOpen).flatMap(pointMarks).filter(isOpen);
  const isStill = figures.length > 0 && !points.some(({ drag }) => drag);
  return isStill && !figures.some(({ draw }) => draw) ? controls.filter(isOpen).slice(0, 1) : [];
}

/** The figures and their numbers stay put, and all the rest scrolls under them. */
function Stacked(props: StepProps) {
  const { step, view } = props;
  const pinned = view ? pinnedIn(view.scene) : [];
  return (
    <>
      <div class="stage" data-layout={view?.layout}>
        {!view && <Waiting />}
        {view && <Figures figures={view.scene.figures} shareTools />}
        {view && <Stats stats={view.scene.stats} />}
        <Controls controls={pinned} />
      </div>
      <div class="words">
        <Title {...props} />
        {step && view && (
          <>
            <Asking step={step} view={view} />
            <Controls controls={view.scene.controls.filter((one) => !pinned.includes(one))} />
            <Said in={view.scene} tones={["equation"]} />
            <Tables tables={view.scene.tables} />
            <Said in={view.scene} tones={REMARKS} />
            <Explaining step={step} view={view} />
            <Said in={view.scene} tones={["note"]} />
          </>
        )}
        <Onward {...props} />
      </div>
    </>
  );
}

interface LessonProps {
  lesson: LessonCard;
  isStacked: boolean;
  hasHeading: boolean;
}

export function Lesson({ lesson, isStacked, hasHeading }: LessonProps) {
  const [step, view] = [currentWords(), store.view as LessonView | null];
  const place = lesson.steps.findIndex((id) => routeTo(lesson, id) === store.route);
  const Layout = isStacked ? Stacked : SideBySide;

  useTitle(step ? `${step.title} · ${lesson.title}` : lesson.title);
  useKeys((event) => {
    const by = ({ PageUp: -1, PageDown: 1 } as const)[event.key];
    if (!by || event.ctrlKey || event.metaKey || !store.shows("steps")) return;
    event.preventDefault();
    const route = neighbour(store.route, by);
    if (isInLesson(route)) goTo(route);
  });

  return (
    <main
      class={isStacked ? "lesson stacked" : "lesson side-by-side"}
      data-phase={step && view ? phaseOf(step, view) : undefined}
    >
      {hasHeading && <Heading lesson={lesson} />}
      <span class="visually-hidden" role="status">
        Step {place + 1} of {lesson.steps.length}
      </span>
      <Layout key={store.route} {...{ lesson, step, view }} />
    </main>
  );
}
