/** A tab for each job, a button for each of the job's panels, and the panel that is in sight. */
import type { ComponentType } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Controls } from "../controls/Controls";
import { Sentences, Stats, Tables } from "../controls/Results";
import type { PanelView } from "../engine/view";
import { Figures, Matrix } from "../plot/Figures";
import { mode } from "../work/mode";
import { store } from "../work/store";
import { FigurePanel, ReportCheck, ReportPanel } from "./Export";
import { OtherR2 } from "./OtherR2";
import { PythonPanel } from "./PythonPanel";
import { RPanel } from "./RPanel";
import { FIRST_SCREEN, showPanel } from "./reveal";
import { DataTable } from "./table/DataTable";

/** What a panel shows besides its scene. */
const PANEL_PARTS: Record<string, ComponentType | undefined> = {
  data: DataTable,
  figure: FigurePanel,
  report: ReportPanel,
  python: PythonPanel,
  r: RPanel,
  "other-r2": OtherR2,
};

interface Choosing {
  panels: PanelView[];
  chosen?: PanelView;
}

const byJob = (panels: PanelView[]) =>
  [...new Set(panels.map(({ job }) => job))].map(
    (job) => [job, panels.filter((panel) => panel.job === job)] as const,
  );

export function JobTabs({ panels, chosen }: Choosing) {
  // Each job comes back to the panel at which it was left.
  const latest = useRef<Record<string, string>>({}).current;
  if (chosen) latest[chosen.job] = chosen.id;
  if (panels.length === 0) return null;
  const tab = (job: string, id: string, own: PanelView[]) => (
    <button
      key={job}
      type="button"
      data-panels={`|${own.map(({ title }) => title).join("|")}|`}
      aria-current={job === (chosen?.job ?? "Fit")}
      onClick={() => showPanel(id)}
    >
      {job}
    </button>
  );
  return (
    <nav class="jobs" aria-label="Jobs">
      {tab("Fit", FIRST_SCREEN, [])}
      {byJob(panels).map(([job, own]) =>
        tab(job, (own.find(({ id }) => id === latest[job]) ?? own[0]).id, own),
      )}
    </nav>
  );
}

export function JobPanels({ panels, chosen }: Required<Choosing>) {
  const own = panels.filter(({ job }) => job === chosen.job);
  if (own.length < 2) return null;
  return (
    <nav class="job-panels" aria-label={`${chosen.job} panels`}>
      {own.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          aria-current={id === chosen.id}
          onClick={() => showPanel(id)}
        >
          {title}
        </button>
      ))}
    </nav>
  );
}

/** On a projector, one small menu stands for the tabs and their buttons. */
export function PanelMenu({ panels, chosen }: Choosing) {
  return (
    <select
      aria-label="Panel"
      value={chosen?.id ?? FIRST_SCREEN}
      onChange={({ currentTarget }) => showPanel(currentTarget.value)}
    >
      <option value={FIRST_SCREEN}>Fit</option>
      {byJob(panels).map(([job, own]) => (
        <optgroup key={job} label={job}>
          {own.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

export function Panel({ panel, isAlone }: { panel: PanelView; isAlone?: boolean }) {
  const { id, title, scene } = panel;
  const Part = PANEL_PARTS[id];
  const canReport = mode() === "page" && store.shows("export");
  // An answer to what was just typed may have appeared out of sight.
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!section.current?.querySelector(".control.text :focus")) return;
    [...section.current.querySelectorAll(".table")].pop()?.scrollIntoView({ block: "nearest" });
  }, [scene?.tables.length]);
  return (
    <section class="panel" data-panel={id} ref={section} tabIndex={-1}>
      <h2 class={isAlone ? "visually-hidden" : undefined}>{title}</h2>
      {scene ? (
        <div class="stack">
          {Part && <Part />}
          <Controls controls={scene.controls} />
          <Figures figures={scene.figures} />
          {scene.matrix && <Matrix cells={scene.matrix} />}
          <Stats stats={scene.stats} />
          <Tables tables={scene.tables} />
          <Sentences sentences={scene.sentences} />
          {isAlone && canReport && (
            <ReportCheck panel={panel}>Include this in the report and the code</ReportCheck>
          )}
        </div>
      ) : (
        <p class="sentence note">Waiting for Python…</p>
      )}
    </section>
  );
}
