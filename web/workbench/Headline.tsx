/** The model, its equation, a few numbers and what they mean. */
import { Controls } from "../controls/Controls";
import { Sentences, Stats, Tables } from "../controls/Results";
import type { Scene } from "../engine/view";

/** A `brief` one, above a panel, leaves out the words and tables but not the warnings. */
export function Headline({ scene, isBrief }: { scene: Scene; isBrief: boolean }) {
  const afterEquation = scene.sentences.findIndex(({ tone }) => tone === "equation") + 1;
  const words = scene.sentences.slice(afterEquation);
  return (
    <section class={`headline stack${isBrief ? " brief" : ""}`} aria-label="The fit">
      <Controls controls={scene.controls} />
      <Sentences sentences={scene.sentences.slice(0, afterEquation)} />
      <Stats stats={scene.stats} />
      <Sentences sentences={words.filter(({ tone }) => !isBrief || tone === "warning")} />
      {!isBrief && <Tables tables={scene.tables} />}
    </section>
  );
}
