/** The parts of a scene that are read: statistics, sentences and tables. */

import type { Selection, Sentence, Stat, Table } from "../engine/view";
import { store } from "../work/store";

const LONG_EQUATION = 70;

export const statAttributes = ({ name, value, upper, colour }: Stat) => ({
  "data-stat": name,
  "data-value": value ?? undefined,
  "data-upper": upper ?? undefined,
  class: value === null ? "undefined" : undefined,
  style: colour ? { color: `var(--${colour})` } : undefined,
});

export function Stats({ stats }: { stats: Stat[] }) {
  if (stats.length === 0) return null;
  return (
    <dl class="stats">
      {stats.map((stat, place) => (
        <div key={place}>
          <dt>{stat.label}</dt>
          <dd {...statAttributes(stat)}>{stat.text}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Sentences({ sentences }: { sentences: Sentence[] }) {
  return (
    <>
      {sentences.map(({ text, tone }, place) => (
        <p key={place} class={`sentence ${tone}${text.length > LONG_EQUATION ? " long" : ""}`}>
          {text}
        </p>
      ))}
    </>
  );
}

function Selector({ text, value }: { text: string; value: Selection }) {
  const selected = store.latest("selected", store.view?.selected);
  return (
    <button
      type="button"
      class="selector"
      aria-current={selected?.id === value.id && selected.index === value.index}
      onClick={() => store.dispatch({ id: "selected", value })}
    >
      {text}
    </button>
  );
}

interface CellProps {
  cell: string | Stat;
  isHeading: boolean;
  selects?: Selection;
}

function Cell({ cell, isHeading, selects }: CellProps) {
  const [text, attributes] = typeof cell === "string" ? [cell] : [cell.text, statAttributes(cell)];
  return isHeading ? (
    <th scope="row" {...attributes}>
      {selects ? <Selector {...{ text }} value={selects} /> : text}
    </th>
  ) : (
    <td {...attributes}>{text}</td>
  );
}

export function Tables({ tables }: { tables: Table[] }) {
  return (
    <>
      {tables.map(({ caption, columns, rows, selects, prose }, place) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <section key={place} class="table" aria-label={caption} tabIndex={0}>
          <table class={prose ? "wordy" : undefined}>
            <caption>{caption}</caption>
            <thead>
              <tr>
                {columns.map((column, i) =>
                  column ? (
                    <th key={i} scope="col">
                      {column}
                    </th>
                  ) : (
                    <td key={i} />
                  ),
                )}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, i) => (
                <tr key={i}>
                  {row.map((cell, j) => (
                    <Cell key={j} cell={cell} isHeading={j === 0} selects={selects?.[i]} />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      ))}
    </>
  );
}
