/** What is wrong with the fit, with the way to the evidence and to the lesson. */
import { manifest } from "../engine/assets";
import type { FindingCard } from "../engine/view";
import { store } from "../work/store";
import { showPanel } from "./reveal";

const goTo = async (panel: string) => (await showPanel(panel))?.focus({ preventScroll: true });

function showEvidence({ actions, panel }: FindingCard): void {
  for (const action of actions) store.dispatch(action);
  goTo(panel);
}

function Remedies({ remedies }: Pick<FindingCard, "remedies">) {
  if (remedies.length === 0) return null;
  return (
    <p class="group">
      {remedies.map(({ id, value, label }) => (
        <button
          key={value}
          type="button"
          data-remedy // The second click of a double one would land on whichever remedy is offered next.
          onClick={({ detail }) => detail < 2 && store.dispatch({ id, value })}
        >
          {label}
        </button>
      ))}
      <button type="button" onClick={() => goTo("remedies")}>
        Before and after
      </button>
    </p>
  );
}

function Card({ finding }: { finding: FindingCard }) {
  const lesson = manifest.lessons.find(({ name }) => name === finding.lesson.split("/")[0]);
  return (
    <li data-finding={finding.kind}>
      <p>
        <b>{finding.title}.</b> {finding.text}
      </p>
      <Remedies remedies={finding.remedies} />
      <p class="group">
        <button type="button" onClick={() => showEvidence(finding)}>
          Show the evidence
        </button>
        {lesson && <a href={`#/lessons/${finding.lesson}`}>Lesson: {lesson.title}</a>}
      </p>
    </li>
  );
}

export function Findings({ findings }: { findings: FindingCard[] }) {
  return (
    <>
      <p class="visually-hidden" aria-live="polite">
        {findings.map(({ title }) => `Finding: ${title.toLowerCase()}. `)}
      </p>
      {findings.length > 0 && (
        <ul class="findings" aria-label="Findings" tabIndex={-1}>
          {findings.map((finding, place) => (
            <Card key={place} finding={finding} />
          ))}
        </ul>
      )}
    </>
  );
}

/** Says that there are findings where they are out of sight: on a phone, or under a table. */
export function FindingsFlag({ findings }: { findings: FindingCard[] }) {
  if (findings.length === 0) return null;
  const go = async () => {
    await showPanel("fit");
    document.querySelector<HTMLElement>(".findings")?.focus();
  };
  return (
    <button type="button" class="findings-flag" onClick={go}>
      {findings.length === 1 ? "1 finding" : `${findings.length} findings`}
    </button>
  );
}
