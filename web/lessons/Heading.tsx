/** Above a lesson: its title, its steps and its tools. On a phone they fold into one row. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../controls/Icon";
import { Progress } from "../controls/Notices";
import { UndoButton, UndoButtons } from "../controls/UndoButtons";
import { useKeys, useWindowEvent } from "../controls/useKeys";
import { manifest } from "../engine/assets";
import { hashOf, pageOf } from "../engine/routes";
import type { LessonCard, LessonView } from "../engine/view";
import { OtherWork } from "../share/OtherWork";
import { SiteTools } from "../share/SiteTools";
import { BLANK } from "../work/contents";
import type { WorkDocument } from "../work/document";
import { fingerprint } from "../work/identity";
import { adopt } from "../work/library";
import { goTo } from "../work/navigation";
import { notice } from "../work/notice";
import { store } from "../work/store";
import { isOnData } from "./carrying";
import { routeTo } from "./course";
import { OwnDataButton } from "./OwnData";

export const FROM_THE_PAPER = "From the paper";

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

/** Back to the first step, with every answer forgotten. Undo brings them back. */
export function takeAgain(lesson: LessonCard, document?: Promise<WorkDocument>): void {
  goTo(routeTo(lesson), document);
  store.dispatch({ id: "again" });
}

function Steps({ lesson }: { lesson: LessonCard }) {
  const words = manifest.pages[pageOf(store.route)]?.steps;
  const begun = (store.view as LessonView | null)?.begun;
  return (
    <nav aria-label="Steps" class="steps">
      {lesson.steps.map((step, i) => {
        const isAside = lesson.paper_steps.includes(step);
        const title = `${words?.[i].title ?? ""}${isAside ? ` (${FROM_THE_PAPER}, optional)` : ""}`;
        return (
          <a
            key={step}
            href={hashOf(routeTo(lesson, step))}
            class={`${begun?.[i] ? "begun" : ""} ${isAside ? "aside" : ""}`}
            title={title}
            aria-label={`Step ${i + 1}: ${title}`}
            aria-current={routeTo(lesson, step) === store.route ? "step" : undefined}
          >
            {i + 1}
          </a>
        );
      })}
    </nav>
  );
}

function Tools({ lesson }: { lesson: LessonCard }) {
  const view = store.view as LessonView | null;
  return (
    <>
      {store.shows("undo") && store.shows("steps") && (
        <button
          type="button"
          class="quiet"
          title="Forget this lesson’s answers and changes, and go to its first step"
          onClick={() => takeAgain(lesson)}
        >
          Take again
        </button>
      )}
      <OwnDataButton />
      {view?.has_data && store.shows("workbench") && (
        <button type="button" class="quiet" onClick={openInWorkbench}>
          Open in the workbench
        </button>
      )}
    </>
  );
}

const RESET = "Reset this step";

export function Heading({ lesson }: { lesson: LessonCard }) {
  return (
    <div class="lesson-heading">
      <h1>
        <span>{manifest.lessons.indexOf(lesson) + 1}</span> {lesson.title}
      </h1>
      <Steps lesson={lesson} />
      <div class="group">
        <UndoButtons resets={RESET} />
        <Tools lesson={lesson} />
      </div>
    </div>
  );
}

/** The masthead and the heading in one row, with a menu for what does not fit. */
export function PhoneHeading({ lesson }: { lesson: LessonCard }) {
  const [isOpen, setOpen] = useState(false);
  const row = useRef<HTMLElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => setOpen(false), [store.route, store.visit]);
  useWindowEvent("pointerdown", ({ target }) => {
    if (!row.current?.contains(target as Node)) setOpen(false);
  });
  const close = () => {
    setOpen(false);
    opener.current?.focus();
  };
  const change = (kind: "redo" | "reset") => {
    store.change({ kind });
    close();
  };
  useKeys(({ key }) => key === "Escape" && isOpen && close());
  const place = lesson.steps.findIndex((step) => routeTo(lesson, step) === store.route);
  return (
    <header class="masthead phone-heading" ref={row}>
      <a class="button icon-button" href="#/" aria-label="All lessons">
        <Icon name="back" />
      </a>
      <h1>{lesson.title}</h1>
      <span class="place">
        {place + 1}/{lesson.steps.length}
      </span>
      <UndoButton direction="undo" />
      <button
        type="button"
        class="icon-button"
        ref={opener}
        aria-label="Menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Icon name="menu" />
      </button>
      <Progress />
      <div class="menu" hidden={!isOpen}>
        <Steps lesson={lesson} />
        <div>
          <button type="button" class="quiet" onClick={() => change("redo")}>
            Redo
          </button>
          <button type="button" class="quiet" onClick={() => change("reset")}>
            {RESET}
          </button>
          <Tools lesson={lesson} />
        </div>
        <div>
          <SiteTools />
        </div>
        {isOnData(store.document) && <OtherWork key={store.document} />}
      </div>
    </header>
  );
}
