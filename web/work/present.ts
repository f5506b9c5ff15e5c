/**
 * Takes out of a view the results that are hidden, and the parts that an embed omits. Python says
 * what each part reveals (`fitlens_app/results.py`), and nothing else is consulted.
 */
import type { Figure, LessonView, Result, Scene, Stat, View, WorkbenchView } from "../engine/view";

const UNKNOWN = "?";
const NO_SCENE: Scene = { controls: [], figures: [], stats: [], sentences: [], tables: [] };
const MORE_TO_COME = "More appears once every result is revealed.";

/** `hidden` is the instructor's choice, and `veiled` the page's own, which it does not remark on. */
function hideInScene(scene: Scene, hidden: Result[], veiled: Result[] = []): Scene {
  const isHidden = anyOf([...hidden, ...veiled]);
  const shown = <Part extends { reveals?: Result[] }>(parts: Part[]) =>
    parts.filter(({ reveals }) => !isHidden(reveals));
  const masked = (stat: Stat, colour: Stat["colour"]): Stat =>
    isHidden(stat.reveals) ? { ...stat, colour, text: UNKNOWN, value: null, upper: null } : stat;
  const inFigure = (figure: Figure): Figure => ({
    ...figure,
    title: isHidden(figure.title_reveals) ? "" : figure.title,
    description: hidden.length > 0 ? bareDescription(figure) : figure.description,
    marks: shown(figure.marks).map((mark) =>
      isHidden(mark.legend_reveals) ? { ...mark, legend: undefined } : mark,
    ),
  });

  const sentences = shown(scene.sentences);
  const awaited = [...scene.figures, ...scene.sentences, ...scene.tables];
  if (awaited.some(({ reveals }) => anyOf(hidden)(reveals))) {
    sentences.push({ text: MORE_TO_COME, tone: "note", reveals: [] });
  }
  return {
    controls: shown(scene.controls),
    figures: shown(scene.figures).map(inFigure),
    stats: scene.stats.map((stat) => masked(stat, stat.colour)),
    sentences,
    tables: shown(scene.tables).map((table) => ({
      ...table,
      // A cell's colour may be a verdict on its value.
      rows: table.rows.map((row) =>
        row.map((cell) => (typeof cell === "string" ? cell : masked(cell, null))),
      ),
    })),
  };
}

const anyOf =
  (results: Result[]) =>
  (reveals: Result[] = []) =>
    reveals.some((result) => results.includes(result));

/** A figure's own description tells a screen reader what it shows, results and all. */
function bareDescription({ x, y }: Figure): string {
  const what = x.label.trim() && y.label.trim() && ` of ${y.label} against ${x.label}`;
  return `Plot${what}. Some results are hidden.`;
}

function hide(view: View, hidden: Result[]): View {
  const isHidden = anyOf(hidden);
  const { values, panels } = view as Partial<LessonView & WorkbenchView>;
  const slots = Object.entries(values ?? {}).map(([name, slot]) => [
    name,
    isHidden(slot.reveals) ? { ...slot, text: UNKNOWN } : slot,
  ]);
  return {
    ...view,
    scene: hideInScene(view.scene, hidden, view.veiled),
    ...(values && { values: Object.fromEntries(slots) }),
    // Findings, and the caption about the selected point, mix results freely.
    ...(panels && {
      panels: panels
        .filter(({ reveals }) => !isHidden(reveals))
        .map((panel) => ({ ...panel, scene: panel.scene && hideInScene(panel.scene, hidden) })),
      findings: [],
      caption: NO_SCENE,
    }),
  };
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
      panels: panels.filter(({ part_of }) => shows(`panel.${part_of}`)),
      findings: shows("findings") ? findings : [],
    }),
  };
}

/** Everything on screen is drawn from what this returns. */
export function present(whole: View, hidden: Result[], omitted: string[]): View {
  const view = hidden.length > 0 || whole.veiled?.length ? hide(whole, hidden) : whole;
  return omitted.length > 0 ? omit(view, omitted) : view;
}
