/** The tools that act on a column, and those that make new ones. */
import { useState } from "preact/hooks";
import type { GridColumn, Transform } from "../../engine/view";
import { store } from "../../work/store";
import {
  asOptions,
  columnOf,
  Form,
  MenuField,
  TextField,
  type ToolProps,
  useFormerNames,
} from "./Tray";

const TRANSFORMS: Record<Transform, string> = {
  log: "Natural log",
  log10: "Log base 10",
  sqrt: "Square root",
  square: "Square",
  reciprocal: "Reciprocal",
  centre: "Centre",
  standardise: "Standardise",
  groups: "Treat as groups",
};

function Button({ label, act }: { label: string; act: () => void }) {
  return (
    <button type="button" onClick={act}>
      {label}
    </button>
  );
}

function Transforms({ column, finish }: { column: GridColumn; finish: ToolProps["finish"] }) {
  return (
    <div class="tray-buttons">
      {(Object.entries(TRANSFORMS) as [Transform, string][]).map(([transform, label]) => (
        <Button
          key={transform}
          label={label}
          act={() => finish({ id: "column", type: "transform", column: column.index, transform })}
        />
      ))}
    </div>
  );
}

export function ColumnMenu({ page, tool, open, finish }: ToolProps) {
  const column = columnOf(page, tool.column);
  if (!column) return null;
  const { index, kind, origin, sorted } = column;
  const sort = (value: Record<string, boolean>) => () => finish({ id: "sort", value });
  const isStack = origin === "stacked" || origin === "replicate";
  return (
    <>
      {column.formula && <p class="sentence note">= {column.formula}</p>}
      <div class="tray-buttons">
        {sorted !== "ascending" && <Button label="Sort ascending" act={sort({ [index]: false })} />}
        {sorted !== "descending" && (
          <Button label="Sort descending" act={sort({ [index]: true })} />
        )}
        {sorted && <Button label="Unsort" act={sort({})} />}
        <Button label="Filter…" act={() => open({ name: "filter", column: index })} />
        {kind !== "text" && store.shows("variables") && (
          <>
            <Button label="Use as X" act={() => finish({ id: "choose.x", value: `${index}` })} />
            <Button label="Use as Y" act={() => finish({ id: "choose.y", value: `${index}` })} />
          </>
        )}
        {origin === "computed" && (
          <Button
            label="Change the formula…"
            act={() => open({ name: "formula", column: index })}
          />
        )}
        {origin !== "file" && (
          <Button
            label={isStack ? "Unstack" : "Remove the column"}
            act={() => finish({ id: "column", type: "remove", column: index })}
          />
        )}
      </div>
      {kind === "number" && (
        <>
          <p class="sentence note">Make a new column from it</p>
          <Transforms {...{ column, finish }} />
        </>
      )}
    </>
  );
}

export function NewColumn({ page, open, finish }: ToolProps) {
  const numbers = page.columns.filter(({ kind }) => kind === "number");
  const [position, setPosition] = useState(page.pair[1]);
  const column = numbers.find(({ index }) => index === position) ?? numbers[0];
  const canStack = numbers.length > 1 && page.columns.every(({ origin }) => origin !== "stacked");
  return (
    <>
      <div class="tray-buttons">
        <Button label="Empty column" act={() => finish({ id: "column", type: "add" })} />
        <Button label="Formula…" act={() => open({ name: "formula" })} />
        {canStack && page.columns.length > 2 && (
          <Button label="Stack replicates…" act={() => open({ name: "stack" })} />
        )}
      </div>
      {column && (
        <>
          <MenuField
            label="Or make one from"
            value={column.index}
            options={asOptions(numbers)}
            onChange={(value) => setPosition(Number(value))}
          />
          <Transforms {...{ column, finish }} />
        </>
      )}
    </>
  );
}

/** A menu that adds a column's name to a formula, spelt and quoted as it must be. */
export function InsertName({
  columns,
  insert,
}: {
  columns: GridColumn[];
  insert: (name: string) => void;
}) {
  return (
    <MenuField
      label="Insert a column"
      value=""
      options={[
        ["", "Choose…"],
        ...columns.map((one): [string, string] => [one.spelling, one.name]),
      ]}
      onChange={insert}
    />
  );
}

export function FormulaTool({ page, tool, finish }: ToolProps) {
  const column = columnOf(page, tool.column);
  const [formula, setFormula] = useState(column?.formula ?? "");
  const [name, setName] = useState(column?.name ?? "");
  const former = useFormerNames(page);
  const [x, y] = page.pair.map((position) => columnOf(page, position)?.spelling);
  return (
    <Form
      onSubmit={() =>
        finish({ id: "column", type: "compute", formula, former, name, column: tool.column })
      }
    >
      <div class="wide">
        <TextField
          label="Formula"
          first
          value={formula}
          onInput={setFormula}
          placeholder={`${y} / ${x}^2`}
        />
      </div>
      <InsertName
        columns={page.columns.filter(({ index }) => index < (tool.column ?? Infinity))}
        insert={(spelling) => setFormula(formula + spelling)}
      />
      <TextField label="Column name" value={name} onInput={setName} placeholder="Optional" />
      <p class="sentence note wide">
        Use + − * / ^ and brackets, log, log10, exp, sqrt, abs, sin, mean, sd and the like.
      </p>
      <button type="button" class="primary">
        {column ? "Change the column" : "Add the column"}
      </button>
    </Form>
  );
}

export function StackTool({ page, finish }: ToolProps) {
  const stackable = page.columns.filter(({ kind, editable }) => kind === "number" && editable);
  const others = stackable.map(({ index }) => index).filter((index) => index !== page.pair[0]);
  const [columns, setColumns] = useState(others.length <= 12 ? others : []);
  const flip = (index: number) =>
    setColumns(columns.includes(index) ? columns.filter((k) => k !== index) : [...columns, index]);
  return (
    <Form onSubmit={() => finish({ id: "column", type: "stack", columns })}>
      <p class="sentence note wide">
        Tick the columns that repeat one measurement. They become one column, with a row for each.
      </p>
      <div class="chips wide">
        {stackable.map(({ index, name }) => (
          <label key={index}>
            <input type="checkbox" checked={columns.includes(index)} onChange={() => flip(index)} />
            {name}
          </label>
        ))}
      </div>
      <button type="button" class="primary">
        Stack
      </button>
    </Form>
  );
}
