/** A lesson: one step's words beside its figures. */
import { useEffect } from "preact/hooks";
import { Controls } from "../controls/Controls";
import { Icon } from "../controls/Icon";
import { Sentences, Stats, Tables } from "../controls/Results";
import { UndoButtons } from "../controls/UndoButtons";
import { useKeys } from "../controls/useKeys";
import { useTitle } from "../controls/useTitle";
import { manifest } from "../engine/assets";
import { hashOf, pageOf } from "../engine/routes";
import type { LessonView, Sentence } from "../engine/view";
import { Figures } from "../plot/Figures";
import { BLANK } from "../work/contents";
import { fingerprint } from "../work/identity";
import { adopt } from "../work/library";
import { goTo } from "../work/navigation";
import { notice } from "../work/notice";
import { store } from "../work/store";
import { StepWords } from "./StepWords";

/** The step's data and model open as a document of their own, apart from the user's. */
async function openInWorkbench(): Promise<void> {
  const { route } = store;
  try {
    await store.settled();
    const state = await store.ask({ id: "workbench" });
    const open = async () => ({ ...BLANK, snapshot: { state, file: null } });
    const source = { route: "workbench", origin: `lesson ${fingerprint(state)}`, open };
    if (store.route === route) goTo("workbench", adopt(source));
  } catch (error) {
    notice.show((error as Error).message);
  }
}

const isEquation = ({ tone }: Sentence) => tone === "equation";

export function Lesson() {
  const page = pageOf(store.route);
  const number = manifest.lessons.findIndex(({ name }) => page === `lessons/${name}`);
  const lesson = manifest.lessons[number];
  const following = manifest.lessons.at(number + 1);
  const routes = lesson.steps.map((step) => `${page}/${step}`);
  const place = routes.indexOf(store.route);
  const steps = manifest.pages[page]?.steps;
  const view = store.view as LessonView | null;

  useTitle(steps ? `${steps[place].title} · ${lesson.title}` : lesson.title);
  useEffect(() => void scrollTo(0, 0), [place]);
  useKeys((event) => {
    const by = { PageUp: -1, PageDown: 1 }[event.key];
    if (!by || event.ctrlKey || event.metaKey || !store.shows("steps")) return;
    event.preventDefault();
    if (routes[place + by]) goTo(routes[place + by]);
  });

  const onward = routes[place + 1] ?? (following ? `lessons/${following.name}` : "workbench");
  const step = steps?.[place];
  const finished = step?.explanation ? view?.explained : view?.begun[place];
  return (
    <main class="lesson">
      <div class="lesson-heading">
        <h1>
          <span>{number + 1}</span> {lesson.title}
        </h1>
        <nav aria-label="Steps" class="steps">
          {routes.map((route, i) => (
            <a
              key={route}
              href={hashOf(route)}
              class={view?.begun[i] ? "begun" : undefined}
              title={steps?.[i].title}
              aria-label={`Step ${i + 1}: ${steps?.[i].title ?? ""}`}
              aria-current={i === place ? "step" : undefined}
            >
              {i + 1}
            </a>
          ))}
        </nav>
        <span class="visually-hidden" role="status">
          {step && `Step ${place + 1} of ${routes.length}: ${step.title}`}
        </span>
        <div class="group">
          <UndoButtons />
          {view?.has_data && store.shows("workbench") && (
            <button type="button" class="quiet" onClick={openInWorkbench}>
              Open in the workbench
            </button>
          )}
        </div>
      </div>
      <div class="words">
        {step && view && <StepWords key={store.route} step={step} view={view} />}
      </div>
      <div class="stage" data-layout={view?.layout}>
        {!view && <p class="waiting">Waiting for Python…</p>}
        {view && (
          <>
            <Stats stats={view.scene.stats} />
            <Sentences sentences={view.scene.sentences.filter(isEquation)} />
            <Figures key={store.route} figures={view.scene.figures} />
            <Controls controls={view.scene.controls} />
            <Tables tables={view.scene.tables} />
            <Sentences sentences={view.scene.sentences.filter((one) => !isEquation(one))} />
          </>
        )}
      </div>
      <nav class="onward" aria-label="Previous and next">
        <a class="button quiet" href={hashOf(routes[place - 1] ?? "home")}>
          <Icon name="back" />
          {place > 0 ? "Back" : "All lessons"}
        </a>
        <a class={finished ? "button primary" : "button"} href={hashOf(onward)}>
          {routes[place + 1] ? "Next" : following ? "Next lesson" : "Your own data"}
          <Icon name="next" />
        </a>
      </nav>
    </main>
  );
}
