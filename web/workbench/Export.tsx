/** Taking the work away: the figure, the equation, the tables, the rows and the report. */
import type { ComponentChildren } from "preact";
import { useEffect, useId, useMemo, useRef, useState } from "preact/hooks";
import { Check } from "../controls/Check";
import { Dialog } from "../controls/Dialog";
import type { DrawnCurve, TextTable, WorkbenchView } from "../engine/view";
import { type Clip, CopyButton, DownloadButton } from "../export/deliver";
import { figureSvg, pngFile, svgFile } from "../export/figure";
import { fileName, openReport } from "../export/Report";
import { escaped } from "../plot/svg";
import { store } from "../work/store";
import { useAnswer } from "../work/useAnswer";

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

/** A line for each curve that is drawn, with whichever of its results are not hidden. */
function equationLines(curves: DrawnCurve[]): string[] {
  const shows = (result: "equation" | "statistics") => !store.hidden.includes(result);
  return curves.flatMap(({ name, equation, r2 }) => {
    const score = shows("statistics") && r2.value !== null && `R² = ${r2.text}`;
    const results = [shows("equation") && equation, score].filter(Boolean).join(", ");
    return results ? (name && `${name}: `) + results : [];
  });
}

function FigurePart({ view, name }: { view: WorkbenchView; name: string }) {
  const figures = [view, ...view.panels].flatMap(({ scene }) => scene?.figures ?? []);
  const equations = equationLines(useAnswer({ id: "curves" }) ?? []);
  const [place, setPlace] = useState(0);
  const [titled, setTitled] = useState(false);
  const figure = figures[place] ?? figures[0];
  const caption = titled && place === 0 ? equations.join("\n") : "";
  const svg = useMemo(() => figureSvg(figure, caption), [figure, caption]);
  const numbered = place ? `${name}-figure-${place + 1}` : `${name}-figure`;
  return (
    <Part title="Figure">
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
        <DownloadButton label="Download PNG" file={() => pngFile(figure, caption, numbered)}>
          PNG
        </DownloadButton>
        <DownloadButton label="Download SVG" file={() => svgFile(figure, caption, numbered)}>
          SVG
        </DownloadButton>
      </div>
      {place === 0 && equations.length > 0 && (
        <Check checked={titled} onChange={setTitled}>
          Write the equation and R² on it
        </Check>
      )}
    </Part>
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
  const name = fileName(view.title);
  return (
    <Dialog title="Export" onClose={onClose}>
      <div class="export">
        <div>
          <FigurePart view={view} name={name} />
        </div>
        <div>
          <Part title="Report">
            <div class="group">
              <button type="button" class="primary" onClick={openReport}>
                Open the report
              </button>
            </div>
            <p class="sentence note">
              The fit, its findings and the open panels, with a record of every edit and exclusion.
            </p>
          </Part>
          <NumberParts name={name} />
        </div>
      </div>
    </Dialog>
  );
}

export function ExportButton({ view }: { view: WorkbenchView | null }) {
  const [open, setOpen] = useState(false);
  const plotted = Boolean(view?.scene.figures.length);
  const show = () => {
    // The dashed fit without the selected point is no part of a figure for a report.
    if (view?.selected) store.dispatch({ id: "selected", value: null });
    setOpen(plotted);
  };
  return (
    <>
      <button type="button" class="export-button" aria-disabled={!plotted} onClick={show}>
        Export
      </button>
      {open && view && plotted && <ExportDialog view={view} onClose={() => setOpen(false)} />}
    </>
  );
}
