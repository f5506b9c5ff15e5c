/** Taking the work away: the figure, the equation, the tables, the rows and the report. */
import type { ComponentChildren } from "preact";
import { useEffect, useId, useMemo, useRef, useState } from "preact/hooks";
import { Check } from "../controls/Check";
import { Dialog } from "../controls/Dialog";
import type { PanelView, TextTable, WorkbenchView } from "../engine/view";
import { type Clip, CopyButton, DownloadButton } from "../export/deliver";
import { figureSvg, PAGE_WIDE, pngFile, withType } from "../export/figure";
import { askPrinted, usePrinted } from "../export/printed";
import { fileName, openReport } from "../export/Report";
import { escaped } from "../plot/svg";
import { store } from "../work/store";
import { useAnswer } from "../work/useAnswer";
import { showPanel } from "./reveal";

/** Word keeps only the styles that are written on the cells themselves. */
function tableClip({ columns, rows }: TextTable): Clip {
  const line = (cells: string[], tag: string, rule: boolean) => {
    const cell = (text: string, place: number) => {
      const border = rule ? "border-bottom:1px solid #888;" : "";
      const style = `${border}padding:2px 8px;text-align:${place ? "right" : "left"}`;
      return `<${tag} style="${style}">${escaped(text)}</${tag}>`;
    };
    return `<tr>${cells.map(cell).join("")}</tr>`;
  };
  const body = rows.map((row, place) => line(row, "td", place === rows.length - 1)).join("");
  return {
    text: [columns, ...rows].map((row) => row.join("\t")).join("\n"),
    html: `<table style="border-collapse:collapse">${line(columns, "th", true)}${body}</table>`,
  };
}

function Part({ title, children }: { title: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <h3 id={id}>{title}</h3>
      {children}
    </section>
  );
}

/** The main figure, or another that is on the screen, as it will be downloaded. */
function FigurePart({ view, children }: { view: WorkbenchView; children?: ComponentChildren }) {
  const figures = [view, ...view.panels].flatMap(({ scene }) => scene?.figures ?? []);
  const [place, setPlace] = useState(0);
  const figure = figures[place] ?? figures[0];
  const printed = usePrinted();
  const size = withType(printed ?? PAGE_WIDE);
  const svg = useMemo(
    () => figureSvg(figure, place ? "" : (printed?.caption ?? ""), size),
    [figure, printed?.caption, size.width, size.height],
  );
  const name = `${fileName(view.title)}-figure${place ? `-${place + 1}` : ""}`;
  // Asked afresh, so that a click straight after a change already follows it.
  const fresh = async () => {
    await store.settled();
    const now = await askPrinted();
    const main = store.view?.scene.figures[0] ?? figure;
    return [place ? figure : main, place ? "" : now.caption, withType(now)] as const;
  };
  const svgFile = async () =>
    new File([figureSvg(...(await fresh()))], `${name}.svg`, { type: "image/svg+xml" });
  return (
    <>
      <div class="preview" dangerouslySetInnerHTML={{ __html: svg }} />
      <div class="group">
        <select
          aria-label="Which figure"
          onChange={({ currentTarget }) => setPlace(currentTarget.selectedIndex)}
        >
          {figures.map(({ title, x, y }, i) => (
            <option key={i}>{title || `${y.label} against ${x.label}`}</option>
          ))}
        </select>
        <DownloadButton label="Download PNG" file={async () => pngFile(...(await fresh()), name)}>
          PNG
        </DownloadButton>
        <DownloadButton label="Download SVG" file={svgFile}>
          SVG
        </DownloadButton>
      </div>
      {children && place === 0 && printed && (
        <Check
          checked={printed.with_equation}
          onChange={(value) => store.dispatch({ id: "figure.equation", value })}
        >
          Write the equation and R² on it
        </Check>
      )}
      {children}
    </>
  );
}

/** The dashed fit without the selected point is no part of a figure for a report. */
function useNoSelection(): void {
  useEffect(() => {
    if (store.view?.selected) store.dispatch({ id: "selected", value: null });
  }, []);
}

export function FigurePanel() {
  useNoSelection();
  if (!store.shows("export")) return null;
  return (
    <div class="export figure-preview">
      <FigurePart view={store.view as WorkbenchView} />
    </div>
  );
}

function ReportPart({ children }: { children?: ComponentChildren }) {
  return (
    <Part title="Report">
      <div class="group">
        <button type="button" class="primary" onClick={openReport}>
          Open the report
        </button>
      </div>
      <p class="sentence note">
        The fit, its findings and the panels that you have used or ticked, with a record of every
        edit and exclusion.
      </p>
      {children}
    </Part>
  );
}

/** Whether a panel is in the report, if there is a choice. */
export function ReportCheck({ panel, children }: { panel: PanelView; children: string }) {
  const report = (value: boolean) => store.dispatch({ id: "reported", panel: panel.id, value });
  const sent = store.pending.findLast((one) => "panel" in one && one.panel === panel.id);
  return panel.is_reported === null ? null : (
    <Check checked={sent && "value" in sent ? !!sent.value : panel.is_reported} onChange={report}>
      {children}
    </Check>
  );
}

export function ReportPanel() {
  useNoSelection();
  const { title, panels } = store.view as WorkbenchView;
  if (!store.shows("export")) return null;
  return (
    <div class="export">
      <div>
        <ReportPart>
          <details>
            <summary>Choose its panels</summary>
            <div class="reported">
              {panels.map((panel) => (
                <ReportCheck key={panel.id} panel={panel}>
                  {panel.title}
                </ReportCheck>
              ))}
            </div>
          </details>
        </ReportPart>
        <NumberParts name={fileName(title)} />
      </div>
    </div>
  );
}

function RowsButton({ name, commas }: { name: string; commas: boolean }) {
  const [done, setDone] = useState(0);
  const wanted = useRef(true);
  useEffect(
    () => () => {
      wanted.current = false;
    },
    [],
  );
  const csv = async () => {
    // The byte-order mark tells a spreadsheet that the text is UTF-8.
    const pieces = [new Blob(["\uFEFF"])];
    const at = store.snapshot;
    for (let start = 0, total = 1; start < total; ) {
      const piece = await store.ask({ id: "csv", start, commas });
      if (store.snapshot !== at) throw new Error("The data changed meanwhile. Try again.");
      if (!wanted.current) throw new Error("Cancelled.");
      pieces.push(new Blob([piece.text]));
      [start, total] = [piece.end, piece.total];
      setDone(start < total ? start / total : 0);
    }
    return new File(pieces, `${name}-fitted.csv`, { type: "text/csv" });
  };
  return (
    <>
      <DownloadButton file={csv}>Download CSV</DownloadButton>
      {done > 0 && (
        <>
          <progress aria-label="Rows written" value={done} />
          <span class="sentence note">Close to cancel.</span>
        </>
      )}
    </>
  );
}

function NumberParts({ name }: { name: string }) {
  const [commas, setCommas] = useState<boolean | null>(null);
  const [everyDigit, setEveryDigit] = useState(false);
  const query = { id: "exports", commas, every_digit: everyDigit } as const;
  const offer = useAnswer(query);
  if (store.hidden.length > 0) {
    return <p class="sentence note">Reveal every result to export the numbers.</p>;
  }
  if (!offer) return <p class="sentence note">Waiting for Python…</p>;
  if (!offer.equation) return <p class="sentence note">There is no fit to export.</p>;
  // Asked afresh, so that a click straight after a switch already follows it.
  const fresh = () => store.ask(query);
  const equation = (form: "text" | "latex" | "formula", label: string) => (
    <CopyButton
      label={`Copy the equation as ${label}`}
      clip={async () => ({ text: (await fresh()).equation?.[form] ?? "" })}
    >
      {label}
    </CopyButton>
  );
  return (
    <>
      <Part title="Copy the equation">
        <div class="group">
          {equation("text", "Text")}
          {equation("latex", "LaTeX")}
          {equation("formula", "Spreadsheet formula")}
        </div>
        <p class="sentence note">{offer.equation.note}</p>
      </Part>
      <Part title="Copy a table, for Word or Sheets">
        <div class="group">
          {offer.tables.map(({ caption }, place) => (
            <CopyButton
              key={place}
              label={`Copy the table: ${caption}`}
              clip={async () => tableClip((await fresh()).tables[place])}
            >
              {caption}
            </CopyButton>
          ))}
        </div>
      </Part>
      <Part title="Fitted values and residuals">
        <div class="group">
          <RowsButton name={name} commas={commas ?? offer.commas} />
        </div>
      </Part>
      <div class="controls">
        <Check checked={commas ?? offer.commas} onChange={setCommas}>
          Decimal commas
        </Check>
        <Check checked={everyDigit} onChange={setEveryDigit}>
          Every digit in tables
        </Check>
      </div>
    </>
  );
}

function ExportDialog({ view, onClose }: { view: WorkbenchView; onClose: () => void }) {
  useNoSelection();
  const style = () => {
    onClose();
    showPanel("figure");
  };
  return (
    <Dialog title="Export" onClose={onClose}>
      <div class="export">
        <div>
          <Part title="Figure">
            <FigurePart view={view}>
              <div class="group">
                {view.panels.some(({ id }) => id === "figure") && (
                  <button type="button" onClick={style}>
                    Set its title, axes and size
                  </button>
                )}
              </div>
            </FigurePart>
          </Part>
        </div>
        <div>
          <ReportPart />
          <NumberParts name={fileName(view.title)} />
        </div>
      </div>
    </Dialog>
  );
}

export function ExportButton({ view }: { view: WorkbenchView | null }) {
  const [open, setOpen] = useState(false);
  const plotted = Boolean(view?.scene.figures.length);
  return (
    <>
      <button
        type="button"
        class="export-button"
        aria-disabled={!plotted}
        onClick={() => setOpen(plotted)}
      >
        Export
      </button>
      {open && view && plotted && <ExportDialog view={view} onClose={() => setOpen(false)} />}
    </>
  );
}
