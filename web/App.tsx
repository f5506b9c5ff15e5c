/** The frame around every page: navigation, the state of Python, and messages. */
import { h } from "preact";
import { useEffect, useLayoutEffect, useReducer } from "preact/hooks";
import { Announcer } from "./controls/Announcer";
import { Icon } from "./controls/Icon";
import { Notices, Progress, StorageWarning } from "./controls/Notices";
import { useKeys } from "./controls/useKeys";
import { homeAddress } from "./engine/assets";
import { pageOf } from "./engine/routes";
import { Lesson } from "./lessons/Lesson";
import { Home } from "./pages/Home";
import { Assignment } from "./share/Assignment";
import { EmbedBar, NewTabLink } from "./share/Embed";
import { OtherWork } from "./share/OtherWork";
import { ProjectorBar, ProjectorButton } from "./share/Projector";
import { RecentWork } from "./share/RecentWork";
import { SaveButton } from "./share/SaveButton";
import { ShareButton } from "./share/ShareDialog";
import { isEmbed, isFramed, mode } from "./work/mode";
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
        <a href="#/" aria-current={onWorkbench ? undefined : "page"}>
          Lessons
        </a>
        <a href="#/workbench" aria-current={onWorkbench ? "page" : undefined}>
          Workbench
        </a>
      </nav>
      <Progress />
      {isFramed ? <NewTabLink /> : <ProjectorButton />}
      <RecentWork />
      <SaveButton />
      <ShareButton />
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

export function App() {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useLayoutEffect(() => store.subscribe(() => redraw(null)), [redraw]);
  const page = pageOf(store.route);
  useEffect(() => scrollTo(0, 0), [page]);
  useKeys((event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    store.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  });

  return (
    <>
      <CopyNote />
      {isEmbed ? <EmbedBar /> : <Header />}
      {mode() === "projector" && <ProjectorBar />}
      <StorageWarning />
      <OtherWork key={store.document} />
      <Assignment />
      {page === "home" ? <Home /> : page === "workbench" ? <Workbench /> : <Lesson key={page} />}
      <Notices />
      <Announcer />
      <DropZone />
    </>
  );
}
