/** The parts of a scene that are read: statistics, sentences and tables. */

import type { Selection, Sentence, Stat, Table } from "../engine/view";
import { store } from "../work/store";
import { Label } from "./Glossary";

const LONG_EQUATION = 70;

export const statAttributes = ({ name, value, upper, colour }: Stat) => ({
  "data-stat": name,
  "data-value": value ?? undefined,
  "data-upper": upper ?? undefined,
  class: value === null ? "undefined" : typeof upper === "number" ? "interval" : undefined,
  style: colour ? { color: `var(--${colour})` } : undefined,
});

export function Stats({ stats }: { stats: Stat[] }) {
  if (stats.length === 0) return null;
  return (
    <dl class="stats">
      {stats.map((stat, place) => (
        <div key={place}>
          <dt>
            <Label text={stat.label} of={[stat]} />
          </dt>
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

const textOf = (cell: string | Stat) => (typeof cell === "string" ? cell : cell.text);
const attributesOf = (cell: string | Stat) =>
  typeof cell === "string" ? {} : statAttributes(cell);

function Row({ table: { rows, selects }, index }: { table: Table; index: number }) {
  const [heading, ...cells] = rows[index];
  return (
    <tr>
      <th scope="row" {...attributesOf(heading)}>
        {selects?.[index] ? (
          <Selector text={textOf(heading)} value={selects[index]} />
        ) : (
          <Label text={textOf(heading)} of={cells} among={[...rows[0], ...rows[rows.length - 1]]} />
        )}
      </th>
      {cells.map((cell, place) => (
        <td key={place} {...attributesOf(cell)}>
          {textOf(cell)}
        </td>
      ))}
    </tr>
  );
}

export function Tables({ tables }: { tables: Table[] }) {
  return (
    <>
      {tables.map(({ caption, columns, rows, prose }, place) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <section key={place} class="table" aria-label={caption} tabIndex={0}>
          <table class={prose ? "wordy" : undefined}>
            <caption>{caption}</caption>
            <thead>
              <tr>
                {columns.map((column, i) =>
                  column ? (
                    <th key={i} scope="col">
                      <Label text={column} of={rows.map((row) => row[i] ?? "")} />
                    </th>
                  ) : (
                    <td key={i} />
                  ),
                )}
              </tr>
            </thead>
            <tbody>
              {rows.map((_, i) => (
                <Row key={i} table={tables[place]} index={i} />
              ))}
            </tbody>
          </table>
        </section>
      ))}
    </>
  );
}
