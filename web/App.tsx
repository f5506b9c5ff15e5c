/** The frame around every page: navigation, the state of Python, and messages. */
import { h } from "preact";
import { useEffect, useLayoutEffect, useReducer, useRef } from "preact/hooks";
import { Announcer } from "./controls/Announcer";
import { WithGlossary } from "./controls/Glossary";
import { Icon } from "./controls/Icon";
import { Notices, Progress, StorageWarning } from "./controls/Notices";
import { Still } from "./controls/Still";
import { useKeys } from "./controls/useKeys";
import { useMedia } from "./controls/useMedia";
import { homeAddress } from "./engine/assets";
import { pageOf } from "./engine/routes";
import { isOnData } from "./lessons/carrying";
import { lessonAt } from "./lessons/course";
import { PhoneHeading } from "./lessons/Heading";
import { Lesson } from "./lessons/Lesson";
import { press } from "./lessons/phases";
import { Marking } from "./marking/Marking";
import { BackToMarking } from "./marking/Student";
import { goOn, Home } from "./pages/Home";
import { Assignment } from "./share/Assignment";
import { EmbedBar } from "./share/Embed";
import { OtherWork } from "./share/OtherWork";
import { ProjectorBar } from "./share/Projector";
import { SiteTools } from "./share/SiteTools";
import { isEmbed, mode } from "./work/mode";
import { store } from "./work/store";
import { DropZone } from "./workbench/opening";
import { Workbench } from "./workbench/Workbench";

function Header() {
  const onWorkbench = store.route === "workbench";
  return (
    <header class="masthead">
      <a class="brand" href="#/">
        <Icon name="lens" />
        <span class="name">Fitlens</span>
      </a>
      <nav aria-label="Sections">
        <a href="#/" aria-current={onWorkbench || store.route === "marking" ? undefined : "page"}>
          Lessons
        </a>
        <a href="#/workbench" aria-current={onWorkbench ? "page" : undefined}>
          Workbench
        </a>
      </nav>
      <Progress />
      <Still>
        <SiteTools />
      </Still>
    </header>
  );
}

// An element is defined only while the program runs, so this shows only in a lifeless copy.
customElements.define("copy-note", class extends HTMLElement {});

function CopyNote() {
  return h(
    "copy-note",
    {},
    `This is the browser’s own copy of a page, and does not run. For a copy that works, open ${
      homeAddress || "Fitlens"
    } and choose “Save offline copy”.`,
  );
}

/** After a move to another page or step, the keyboard goes on from the top of it. */
function useFocusAtStart(route: string): void {
  const last = useRef(route);
  useLayoutEffect(() => {
    if (route === last.current) return;
    last.current = route;
    document.querySelector<HTMLElement>("[data-start]")?.focus({ preventScroll: true });
  }, [route]);
}

/** Draw after each change. A drag's next step goes to Python first, and the page waits for the frame. */
function useStore(): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useLayoutEffect(() => {
    let frame = 0;
    return store.subscribe(() => {
      cancelAnimationFrame(frame);
      if (store.dragging && store.busy) frame = requestAnimationFrame(redraw);
      else redraw(null);
    });
  }, [redraw]);
}

export function App() {
  useStore();
  const page = pageOf(store.route);
  const lesson = lessonAt(page);
  // An embed is as tall as it needs to be, so its words can stay in a narrower column.
  const isNarrow = useMedia(`screen and (width < ${isEmbed ? 40 : 56}rem)`);
  const isOneRow = isNarrow && mode() === "page";
  // Readers who chose the data know that the example is apart, so a phone spares them that row.
  const isInMenu = isOneRow && isOnData(store.document);
  useEffect(() => scrollTo(0, 0), [store.route]);
  useFocusAtStart(store.route);
  useKeys((event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    store.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  });

  return (
    <WithGlossary>
      <CopyNote />
      {isEmbed ? <EmbedBar /> : lesson && isOneRow ? <PhoneHeading lesson={lesson} /> : <Header />}
      {mode() === "projector" && <ProjectorBar turn={page === "home" ? goOn : lesson && press} />}
      <StorageWarning />
      {store.document.isOfClass && <BackToMarking />}
      {!store.document.isOfClass && !isInMenu && <OtherWork key={store.document} />}
      <Assignment />
      {page === "home" && <Home />}
      {page === "marking" && <Marking />}
      {page === "workbench" && <Workbench />}
      {lesson && <Lesson lesson={lesson} isStacked={isNarrow} hasHeading={!isOneRow} />}
      <Notices />
      <Announcer />
      {page !== "marking" && <DropZone />}
    </WithGlossary>
  );
}
