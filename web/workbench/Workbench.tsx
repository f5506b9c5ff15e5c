/** The workbench: the plot, the few numbers that matter, and a tab for each further job. */
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Pages } from "../controls/Pages";
import { Sentences, Stats } from "../controls/Results";
import { Still } from "../controls/Still";
import { UndoButtons } from "../controls/UndoButtons";
import { useMedia } from "../controls/useMedia";
import { useTitle } from "../controls/useTitle";
import type { WorkbenchView } from "../engine/view";
import { Sheet } from "../homework/Sheet";
import { Figures } from "../plot/Figures";
import { HandInButton } from "../share/HandIn";
import { isEmbed, mode } from "../work/mode";
import { store } from "../work/store";
import { ExamplesButton } from "./Examples";
import { ExportButton } from "./Export";
import { Findings } from "./Findings";
import { Headline } from "./Headline";
import { OpenButton, PasteButton } from "./opening";
import { JobPanels, JobTabs, Panel, PanelMenu } from "./Panels";
import { ALL_OPEN, chosenPanel, showPanel } from "./reveal";
import { Source } from "./Source";
import { Variables } from "./Variables";

function Side({ view, sheet }: { view: WorkbenchView; sheet: ComponentChildren }) {
  const chosen = chosenPanel(view);
  const side = useRef<HTMLDivElement>(null);
  useEffect(() => side.current?.scrollTo(0, 0), [view.title, chosen?.id]);
  return (
    <div class="side" ref={side}>
      <Still>
        <JobTabs panels={view.panels} chosen={chosen} />
      </Still>
      <Pages
        class="job"
        content={`${view.title} ${view.shown} ${view.scene.stats.length}`}
        foot={<PanelMenu panels={view.panels} chosen={chosen} />}
      >
        <Headline view={view} isBrief={!!chosen} />
        {chosen ? (
          <>
            <JobPanels panels={view.panels} chosen={chosen} />
            <Panel key={chosen.id} panel={chosen} isAlone />
            {sheet}
          </>
        ) : (
          <>
            {sheet}
            <Findings findings={view.findings} />
            {view.shown === ALL_OPEN &&
              view.panels.map((panel) => panel.scene && <Panel key={panel.id} panel={panel} />)}
          </>
        )}
      </Pages>
    </div>
  );
}

export function Workbench() {
  useTitle("Workbench");
  const view = store.view as WorkbenchView | null;
  const isDue = view?.provisional && !store.dragging;
  useLayoutEffect(() => void (isDue && store.refresh()), [isDue]);
  // An embed that keeps the coefficients has always opened on them, even with no state to say so.
  // That waits for Python, which an embed starts only when it is touched.
  const isAwake =
    store.queue.engine.started && !store.pending.some(({ id }) => id === "open.shown");
  const owesSummary =
    isEmbed && isAwake && view && !store.snapshot.state && store.shows("panel.summary");
  useEffect(() => void (owesSummary && showPanel(ALL_OPEN)), [!!owesSummary]);
  const hasRoom = useMedia("(width >= 75rem)") && mode() === "page";
  const sheet = (
    <Sheet>
      <HandInButton primary />
    </Sheet>
  );
  return (
    <main class="workbench" data-showing={view && chosenPanel(view)?.id}>
      <h1 class="visually-hidden">Workbench</h1>
      <Still>
        <div class="toolbar">
          <div class="group">
            <OpenButton />
            <PasteButton />
            <ExamplesButton />
            <ExportButton view={view} />
          </div>
          {view && view.variables.length > 0 && <Variables menus={view.variables} />}
          <UndoButtons />
        </div>
      </Still>
      {!view && <p class="waiting">Waiting for Python…</p>}
      {view && (
        <>
          {hasRoom && sheet}
          <div class="stage">
            <Source view={view} />
            <Figures figures={view.scene.figures} />
            {view.variables.length === 0 && (
              <p class="waiting">There is nothing to plot yet. Change how the file is read.</p>
            )}
            <div class="caption">
              <Stats stats={view.caption.stats} />
              <Sentences sentences={view.caption.sentences} />
            </div>
          </div>
          <Side view={view} sheet={!hasRoom && sheet} />
        </>
      )}
    </main>
  );
}
