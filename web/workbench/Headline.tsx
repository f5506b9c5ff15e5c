/** The model, its equation, what it means, and a few numbers, each shown once. */
import { Controls } from "../controls/Controls";
import { Sentences, Stats, statAttributes, Tables } from "../controls/Results";
import type { EquationPiece, Stat, WorkbenchView } from "../engine/view";

const LONG_EQUATION = 50;

function Equation({
  text,
  pieces,
  stats,
}: {
  text: string;
  pieces: EquationPiece[];
  stats: Stat[];
}) {
  const shown = ({ text, is_predicted, stat }: EquationPiece) => {
    const own = stats.find(({ name }) => name === stat);
    if (own) return <span {...statAttributes(own)}>{text}</span>;
    return is_predicted ? <span class="predicted">{text}</span> : text;
  };
  return (
    <p class={`sentence equation${text.length > LONG_EQUATION ? " long" : ""}`}>
      {pieces.length > 0 ? pieces.map(shown) : text}
    </p>
  );
}

/** A `brief` one, above a panel, leaves out the words and tables but not the warnings. */
export function Headline({ view, isBrief }: { view: WorkbenchView; isBrief: boolean }) {
  const { controls, sentences, stats, tables } = view.scene;
  const place = sentences.findIndex(({ tone }) => tone === "equation");
  const pieces = place < 0 ? [] : view.equation;
  const after = sentences.slice(place + 1).filter(({ tone }) => !isBrief || tone === "warning");
  return (
    <section class={`headline stack${isBrief ? " brief" : ""}`} aria-label="The fit">
      <Controls controls={controls} />
      <Sentences sentences={sentences.slice(0, Math.max(0, place))} />
      {place >= 0 && <Equation text={sentences[place].text} {...{ pieces, stats }} />}
      <Sentences sentences={after.filter(({ tone }) => tone === "plain")} />
      <Stats stats={stats.filter(({ name }) => !pieces.some(({ stat }) => stat === name))} />
      <Sentences sentences={after.filter(({ tone }) => tone !== "plain")} />
      {!isBrief && <Tables tables={tables} />}
    </section>
  );
}
