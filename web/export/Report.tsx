/** The report: a sheet of paper on the screen, and all that is printed while it is open. */
import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Pages } from "../controls/Pages";
import { Sentences, Stats, Tables } from "../controls/Results";
import type { Figure, ReportContents, Scene, Sentence, WorkbenchView } from "../engine/view";
import { Matrix } from "../plot/Figures";
import { PALETTES } from "../plot/palette";
import { escaped } from "../plot/svg";
import { present } from "../work/present";
import { store } from "../work/store";
import { DownloadButton, PrintButton } from "./deliver";
import { figureSvg, withType } from "./figure";
import { askPrinted, type Printing } from "./printed";

const WIDTH = 660;
/** Paper is white, whatever the screen's colours. */
const ON_PAPER = Object.fromEntries(
  Object.entries(PALETTES.light).map(([name, colour]) => [`--${name}`, colour]),
);

/** The data's title as the start of a file's name. */
export function fileName(title: string): string {
  const words = title.replace(/\.\w{2,4}$/, "").match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join("-").toLowerCase().slice(0, 60) ?? "fitlens";
}

function Drawn({ figure, width, height }: { figure: Figure; width: number; height: number }) {
  const svg = figureSvg(figure, "", { width, height, fontSize: 12 });
  return <div class="drawn" dangerouslySetInnerHTML={{ __html: svg }} />;
}

function SmallSquare({ figure }: { figure: Figure }) {
  return <Drawn figure={figure} width={140} height={140} />;
}

/** A panel with only notes and warnings is waiting for something to be chosen. */
const hasResults = ({ figures, stats, tables, matrix, sentences }: Scene) =>
  figures.length + stats.length + tables.length > 0 ||
  matrix !== undefined ||
  sentences.some(({ tone }) => tone === "plain");

function SectionView({ title, scene }: { title: string; scene: Scene }) {
  const { figures, stats, tables, sentences } = scene;
  const isNote = ({ tone }: Sentence) => tone === "note";
  const paired = figures.length > 1;
  return (
    <section>
      <h2>{title}</h2>
      <Sentences sentences={sentences.filter((sentence) => !isNote(sentence))} />
      <Stats stats={stats} />
      {figures.length > 0 && (
        <div class={paired ? "pairs" : undefined}>
          {figures.map((figure, place) => (
            <Drawn key={place} figure={figure} width={paired ? WIDTH / 2 : WIDTH} height={240} />
          ))}
        </div>
      )}
      {scene.matrix && <Matrix cells={scene.matrix} Drawn={SmallSquare} />}
      <Tables tables={tables.map((table) => ({ ...table, selects: undefined }))} />
      <Sentences sentences={sentences.filter(isNote)} />
    </section>
  );
}

const revealed = (scene: Scene) => present({ scene }, store.hidden, []).scene;

type Contents = ReportContents & { printed: Printing };

function Paper({ view, contents }: { view: WorkbenchView; contents: Contents }) {
  const { printed } = contents;
  const [main, ...others] = view.scene.figures;
  const model = revealed(contents.model);
  const sections = contents.sections.filter(({ panel, scene }) =>
    panel
      ? hasResults(scene) && view.panels.some(({ id }) => id === panel)
      : hasResults(scene) || scene.sentences.length > 0,
  );
  const { title, instructions } = store.presentation;
  const today = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  return (
    <article class="report" style={ON_PAPER}>
      <header>
        <h1>{title || view.title}</h1>
        <p class="sentence note">
          Fitlens report{title && ` on ${view.title}`}, {today}
        </p>
        {instructions && <p class="instructions">{instructions}</p>}
      </header>
      <section>
        <Sentences sentences={model.sentences} />
        <Stats stats={model.stats} />
        <div
          class="drawn"
          style={{ maxWidth: `${printed.width}px` }}
          dangerouslySetInnerHTML={{ __html: figureSvg(main, printed.caption, withType(printed)) }}
        />
        {others.map((figure, place) => (
          <Drawn key={place} figure={figure} width={WIDTH} height={170} />
        ))}
        <Tables tables={model.tables} />
      </section>
      {sections.map(({ title, scene }) => (
        <SectionView key={title} title={title} scene={revealed(scene)} />
      ))}
    </article>
  );
}

/** The report by itself, with the page's styles and no script. */
function asFile(report: Element, title: string): File {
  const styles = Array.from(document.querySelectorAll("style"), (style) => style.outerHTML);
  const page = [
    '<!doctype html><html lang="en"><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escaped(title)}</title>${styles.join("")}<body>${report.outerHTML}</body></html>`,
  ];
  return new File(page, `${fileName(title)}-report.html`, { type: "text/html" });
}

function Report({ view, onClose }: { view: WorkbenchView; onClose: () => void }) {
  const [contents, setContents] = useState<Contents | null>(null);
  const [problem, setProblem] = useState("");
  const sheet = useRef<HTMLDivElement>(null);
  useEffect(() => {
    Promise.all([store.ask({ id: "report" }), askPrinted()]).then(
      ([report, printed]) => setContents({ ...report, printed }),
      (error) => setProblem(error.message),
    );
    // Undo can change the work behind the report, which would then no longer be its record.
    return store.subscribe(() => store.view !== view && onClose());
  }, [view, onClose]);
  return (
    <Dialog title="Report" onClose={onClose}>
      {!contents && <p class="sentence note">{problem || "Waiting for Python…"}</p>}
      {contents && (
        <>
          <div class="group">
            <PrintButton class="primary" instead="Download the report, and print that.">
              Print or save as PDF
            </PrintButton>
            <DownloadButton file={() => asFile(sheet.current?.firstChild as Element, view.title)}>
              Download as HTML
            </DownloadButton>
          </div>
          <Pages class="sheet">
            <div ref={sheet}>
              <Paper view={view} contents={contents} />
            </div>
          </Pages>
        </>
      )}
    </Dialog>
  );
}

/** It stands beside the page and not in it, so that the page can be hidden from the printer. */
export function openReport(): void {
  if (store.busy) {
    const stop = store.subscribe(() => {
      if (store.busy) return;
      stop();
      openReport();
    });
    return;
  }
  if (store.route !== "workbench" || !store.view || document.getElementById("report")) return;
  const root = Object.assign(document.createElement("div"), { id: "report" });
  const close = () => {
    render(null, root);
    root.remove();
  };
  document.body.append(root);
  render(<Report view={store.view as WorkbenchView} onClose={close} />, root);
}
