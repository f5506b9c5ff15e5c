/** Takes out of a view the results that are hidden, and the parts that an embed omits. */
import type { Figure, LessonView, Mark, Scene, Stat, View, WorkbenchView } from "../engine/view";
import type { Result } from "./presentation";

const UNKNOWN = "?";
const NOTHING: Scene = { controls: [], figures: [], stats: [], sentences: [], tables: [] };
const MORE_TO_COME = "Tables and notes appear once every result is revealed.";
/** The workbench's panels that hold no results. Any other is away while a result is hidden. */
const INPUT_PANELS = ["reading", "data", "options"];
const FIT_COLOURS = ["fit", "residual", "explained", "total"];
/** Axes that only a fit can fill. */
const FIT_AXIS = /\b(residuals?|fitted|leverage|SSE)\b/i;
const COEFFICIENT = /slope|intercept|^b\d/;
const QUOTES_A_RESULT = /[=≈]|\d\.\d/;

const unlessQuoting = (text = "") => (QUOTES_A_RESULT.test(text) ? "" : text);

/** The rows, their names and the key to their groups: all else on the workbench is the fit's. */
const isRows = (mark: Mark) =>
  mark.kind === "points"
    ? !!mark.id || mark.x.length === 0
    : mark.kind === "labels" && mark.colour === "data";

/** In a lesson, guides and what the reader has placed stay too. */
function isSetting(mark: Mark): boolean {
  if (mark.kind === "points" && mark.id) return true;
  if (mark.kind === "points" || mark.kind === "labels") return !FIT_COLOURS.includes(mark.colour);
  return ["guide", "accent"].includes(mark.colour);
}

function figureWithoutFit(figure: Figure, stays: (mark: Mark) => boolean): Figure[] {
  const marks = figure.marks.filter(stays);
  return marks.length > 0 && !FIT_AXIS.test(`${figure.x.label} ${figure.y.label}`)
    ? [{ ...figure, marks }]
    : [];
}

/** The user's own column may be called "Residual", so the workbench goes by the figure's place. */
function figuresWithoutFit({ figures }: Scene, isWorkbench: boolean): Figure[] {
  if (!isWorkbench) return figures.flatMap((figure) => figureWithoutFit(figure, isSetting));
  const isAgainstFitted = ({ x, y }: Figure) => x.label === `Fitted ${y.label}`;
  const main = figures.slice(0, 1).filter((figure) => !isAgainstFitted(figure));
  return main.map((figure) => ({ ...figure, marks: figure.marks.filter(isRows) }));
}

function withoutQuotes(figure: Figure, isWorkbench: boolean): Figure {
  const silent = (mark: Mark): Mark =>
    isWorkbench && isRows(mark)
      ? mark
      : {
          ...mark,
          legend: unlessQuoting(mark.legend) || undefined,
          ...(mark.kind === "labels" && { texts: mark.texts.map(unlessQuoting) }),
        };
  return {
    ...figure,
    title: unlessQuoting(figure.title),
    description: `Plot of ${figure.y.label} against ${figure.x.label}. Some results are hidden.`,
    marks: figure.marks.map(silent),
  };
}

/** Tables and sentences mix results freely, so they wait until nothing is hidden. */
function hideInScene(scene: Scene, hidden: Result[], isWorkbench: boolean): Scene {
  const hasNoFit = scene.stats.every(({ name, value }) => name === "n" || value === null);
  if (isWorkbench && hasNoFit) return scene; // Its sentences say why.
  const masked = (stat: Stat): Stat => {
    const result = COEFFICIENT.test(stat.name) ? "equation" : "statistics";
    const shown = stat.name === "n" || !hidden.includes(result);
    return shown ? stat : { ...stat, text: UNKNOWN, value: null, upper: undefined };
  };
  const figures = hidden.includes("fit") ? figuresWithoutFit(scene, isWorkbench) : scene.figures;
  // A lesson's equations are often about R², and not the line's own.
  const showsEquation = isWorkbench && !hidden.includes("equation");
  const equations = scene.sentences.filter(({ tone }) => tone === "equation" && showsEquation);
  const hasMore = scene.tables.length + scene.sentences.length > equations.length;
  return {
    ...NOTHING,
    controls: scene.controls,
    figures: figures.map((figure) => withoutQuotes(figure, isWorkbench)),
    stats: scene.stats.map(masked),
    sentences: hasMore ? [...equations, { text: MORE_TO_COME, tone: "note", reveals: [] }] : equations,
  };
}

function hide(view: View, hidden: Result[]): View {
  if ("panels" in view) {
    const workbench = view as WorkbenchView;
    const panels = workbench.panels.filter(({ id }) => INPUT_PANELS.includes(id));
    const scene = hideInScene(view.scene, hidden, true);
    return { ...workbench, scene, panels, findings: [], caption: NOTHING } as WorkbenchView;
  }
  const unknowns = Object.keys((view as LessonView).values ?? {}).map((name) => [name, UNKNOWN]);
  const scene = hideInScene(view.scene, hidden, false);
  return { ...view, scene, values: Object.fromEntries(unknowns) } as LessonView;
}

function omit(view: View, omitted: string[]): View {
  const shows = (part: string) => !omitted.includes(part);
  const { controls, figures, stats, sentences, tables } = view.scene;
  const { panels, findings } = view as Partial<WorkbenchView>;
  const scene = {
    controls: controls.filter(({ id }) => shows(`control.${id}`)),
    figures: shows("more-plots") ? figures : figures.slice(0, 1),
    stats: shows("stats") ? stats : [],
    sentences: shows("sentences") ? sentences : [],
    tables: shows("tables") ? tables : [],
  };
  return {
    ...view,
    scene,
    ...(panels && {
      panels: panels.filter(({ id }) => shows(`panel.${id}`)),
      findings: shows("findings") ? findings : [],
    }),
  };
}

/** Everything on screen is drawn from what this returns. */
export function present(whole: View, hidden: Result[], omitted: string[]): View {
  const view = hidden.length > 0 ? hide(whole, hidden) : whole;
  return omitted.length > 0 ? omit(view, omitted) : view;
}
