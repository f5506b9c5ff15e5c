/** The workbench: the plot, the few numbers that matter, and panels of detail beside them. */
import type { ComponentType } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Controls, ControlView } from "../controls/Controls";
import { Icon, IconButton } from "../controls/Icon";
import { Sentences, Stats, Tables } from "../controls/Results";
import { UndoButtons } from "../controls/UndoButtons";
import { useTitle } from "../controls/useTitle";
import type { PanelView, Scene, WorkbenchView } from "../engine/view";
import { Figures, Matrix } from "../plot/Figures";
import { Picture } from "../plot/Plot";
import { store } from "../work/store";
import { ExamplesButton } from "./Examples";
import { ExportButton } from "./Export";
import { Findings, FindingsFlag } from "./Findings";
import { OtherR2 } from "./OtherR2";
import { OpenButton, PasteButton } from "./opening";
import { PythonPanel } from "./PythonPanel";
import { panelField, reveal, showPanel } from "./reveal";
import { Source } from "./Source";
import { DataTable } from "./table/DataTable";

/** What a panel shows besides its scene. */
const PANEL_PARTS: Record<string, ComponentType | undefined> = {
  data: DataTable,
  python: PythonPanel,
  "other-r2": OtherR2,
};

function Echo() {
  const figure = store.view?.scene.figures[0];
  return <div class="echo">{figure && <Picture figure={figure} />}</div>;
}

function Panel({ panel: { id, title, scene, on_plot } }: { panel: PanelView }) {
  const open = store.latest(panelField(id), scene !== null);
  const Part = PANEL_PARTS[id];
  // An answer to what was just typed may have appeared out of sight.
  const section = useRef<HTMLElement>(null);
  const answers = scene?.tables.length;
  useEffect(() => {
    if (section.current?.querySelector(".control.text :focus")) reveal(section.current);
  }, [answers]);
  // The strip above the plot is the way in to this one.
  if (id === "reading" && !open) return null;
  return (
    <section class="panel" data-panel={id} ref={section}>
      <h2>
        <button
          type="button"
          aria-expanded={open}
          onClick={() =>
            open ? store.dispatch({ id: panelField(id), value: false }) : showPanel(id)
          }
        >
          <Icon name="next" />
          {title}
        </button>
      </h2>
      {open && !scene && <p class="sentence note">Waiting for Python…</p>}
      {open && scene && (
        <div class="stack">
          {Part && <Part />}
          <Controls controls={scene.controls} />
          <Figures figures={scene.figures} />
          {on_plot && scene.tables.length > 0 && <Echo />}
          {scene.matrix && <Matrix cells={scene.matrix} />}
          <Stats stats={scene.stats} />
          <Tables tables={scene.tables} />
          <Sentences sentences={scene.sentences} />
        </div>
      )}
    </section>
  );
}

function Headline({ scene }: { scene: Scene }) {
  const afterEquation = scene.sentences.findIndex(({ tone }) => tone === "equation") + 1;
  return (
    <section class="headline stack" aria-label="The fit">
      <Controls controls={scene.controls} />
      <Sentences sentences={scene.sentences.slice(0, afterEquation)} />
      <Stats stats={scene.stats} />
      <Sentences sentences={scene.sentences.slice(afterEquation)} />
      <Tables tables={scene.tables} />
    </section>
  );
}

export function Workbench() {
  useTitle("Workbench");
  const view = store.view as WorkbenchView | null;
  const isDue = view?.provisional && !store.dragging;
  useLayoutEffect(() => void (isDue && store.refresh()), [isDue]);
  const side = useRef<HTMLDivElement>(null);
  useEffect(() => side.current?.scrollTo(0, 0), [view?.title]);
  return (
    <main class="workbench">
      <h1 class="visually-hidden">Workbench</h1>
      <div class="toolbar">
        <div class="group">
          <OpenButton />
          <PasteButton />
          <ExamplesButton />
          <ExportButton view={view} />
        </div>
        {view && view.variables.length > 0 && (
          <div class="group variables">
            <ControlView control={view.variables[0]} />
            <IconButton
              icon="swap"
              label="Swap axes"
              onClick={() => store.dispatch({ id: "swap" })}
            />
            <ControlView control={view.variables[1]} />
          </div>
        )}
        <UndoButtons />
      </div>
      {!view && <p class="waiting">Waiting for Python…</p>}
      {view && (
        <>
          <div class="stage">
            <Source view={view} />
            <FindingsFlag findings={view.findings} />
            <Figures figures={view.scene.figures} />
            {view.variables.length === 0 && (
              <p class="waiting">There is nothing to plot yet. Change how the file is read.</p>
            )}
            <div class="caption">
              <Sentences sentences={view.caption.sentences} />
              <Stats stats={view.caption.stats} />
            </div>
          </div>
          <div class="side" ref={side}>
            <Headline scene={view.scene} />
            <Findings findings={view.findings} />
            {view.panels.map((panel) => (
              <Panel key={panel.id} panel={panel} />
            ))}
          </div>
        </>
      )}
    </main>
  );
}
