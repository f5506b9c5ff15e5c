import { manifest } from "../engine/assets";
import { BLANK } from "../work/contents";
import { fromSource } from "../work/library";
import { goTo } from "../work/navigation";
import { store } from "../work/store";

/** Each unit's practice is one document, which goes on from the problem at which it was left. */
function practise(title: string): void {
  const unit = [...new Set(manifest.lessons.map((lesson) => lesson.unit))].indexOf(title);
  const open = async () => {
    const query = { id: "first_problem", unit } as const;
    const { state, hidden } = await store.queue.engine.ask("workbench", BLANK.snapshot, query);
    const presentation = { ...BLANK.presentation, title: `Practice: ${title}`, hidden };
    return { snapshot: { state, file: null }, presentation };
  };
  goTo("workbench", fromSource({ route: "workbench", origin: `practice ${unit}`, open }));
}

/** The way to a unit's practice problems. `unit` is its title. */
export function PracticeButton({ unit }: { unit: string }) {
  return (
    <button type="button" aria-label={`Practice problems: ${unit}`} onClick={() => practise(unit)}>
      Practice problems
    </button>
  );
}
