/** Keeping some rows: by a column's levels, by a value or a range, or by a typed condition. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ColumnLevel, GridColumn, GridFilter, Test } from "../../engine/view";
import { brushMainPlot } from "../../plot/brush";
import { store } from "../../work/store";
import { useAnswer } from "../../work/useAnswer";
import { InsertName } from "./ColumnTools";
import {
  asOptions,
  columnOf,
  Form,
  MenuField,
  TextField,
  type ToolProps,
  useFormerNames,
} from "./Tray";

const TESTS: Record<Test, string> = {
  between: "Is in a range",
  "<": "Is below",
  ">": "Is above",
  in: "Is",
  "not in": "Is not",
};
const TYPED = -1;

interface RuleProps {
  column: GridColumn;
  place: number;
  /** The filter that is being changed, if it is on this column. */
  old?: GridFilter;
  finish: ToolProps["finish"];
}

/** Each tick applies at once, so the plot follows. With none, the filter goes. */
function Levels({
  levels,
  test,
  column,
  place,
  old,
}: RuleProps & { levels: ColumnLevel[]; test: "in" | "not in" }) {
  const rule = old?.filter.type === "rule" ? old.filter : undefined;
  const [ticked, setTicked] = useState(rule?.test.endsWith("in") ? rule.values : []);
  const sent = useRef({ test, isRemoved: false });
  const [search, setSearch] = useState("");
  const send = (values: typeof ticked) => {
    setTicked(values);
    const inserts = sent.current.isRemoved;
    sent.current = { test, isRemoved: values.length === 0 };
    store.dispatch(
      values.length > 0
        ? { id: "filter", type: "levels", place, inserts, column: column.index, test, values }
        : { id: "filter", type: "remove", place },
    );
  };
  useLayoutEffect(() => {
    if (test !== sent.current.test && ticked.length > 0) send(ticked);
  });
  const found = levels.filter(({ text }) => text.toLowerCase().includes(search.toLowerCase()));
  return (
    <>
      {levels.length > 16 && <TextField label="Find a value" value={search} onInput={setSearch} />}
      <div class="chips wide">
        {found.map(({ value, text, rows }) => (
          <label key={text}>
            <input
              type="checkbox"
              checked={ticked.includes(value)}
              onChange={({ currentTarget: { checked } }) =>
                send(checked ? [...ticked, value] : ticked.filter((other) => other !== value))
              }
            />
            {text || "(empty)"} <small>{rows}</small>
          </label>
        ))}
      </div>
    </>
  );
}

function RuleForm({ close, ...props }: RuleProps & { close: () => void }) {
  const { column, place, old, finish } = props;
  const answer = useAnswer({ id: "column_values", column: column.index });
  const values = answer?.column === column.index ? answer : null;
  const isText = column.kind === "text";
  const oldTest = old?.filter.type === "rule" ? old.filter.test : undefined;
  const [test, setTest] = useState<Test>(oldTest ?? (isText ? "in" : "between"));
  const [first, setFirst] = useState(old?.texts[0] ?? "");
  const [second, setSecond] = useState(old?.texts[1] ?? "");
  const isList = test === "in" || test === "not in";
  const levels = isList ? values?.levels : [];
  const isTicked = !levels || levels.length > 0;
  const texts = test === "between" ? [first, second] : [first];
  const submit = () =>
    finish({ id: "filter", type: "typed", place, column: column.index, test, texts });
  return (
    <Form onSubmit={isTicked ? close : submit}>
      <MenuField
        label="Test"
        value={test}
        options={Object.entries(TESTS).slice(isText ? -2 : 0)}
        onChange={(value) => setTest(value as Test)}
      />
      {isList && levels && isTicked && <Levels {...props} {...{ levels, test }} />}
      {test === "between" && (
        <div class="tray-form wide">
          <TextField label="From" value={first} onInput={setFirst} placeholder={values?.least} />
          <TextField label="To" value={second} onInput={setSecond} placeholder={values?.greatest} />
        </div>
      )}
      {test !== "between" && !isTicked && (
        <TextField label="Value" value={first} onInput={setFirst} />
      )}
      <button type="button" class="primary">
        {isTicked ? "Done" : "Keep these rows"}
      </button>
    </Form>
  );
}

function ConditionForm({
  page,
  place,
  old,
  finish,
}: Omit<RuleProps, "column"> & Pick<ToolProps, "page">) {
  const [formula, setFormula] = useState(old?.words ?? "");
  const former = useFormerNames(page);
  const [x, y] = page.pair.map((position) => columnOf(page, position)?.spelling);
  return (
    <Form onSubmit={() => finish({ id: "filter", type: "condition", place, formula, former })}>
      <InsertName columns={page.columns} insert={(spelling) => setFormula(formula + spelling)} />
      <div class="wide">
        <TextField
          label="Condition"
          value={formula}
          onInput={setFormula}
          placeholder={`${x} < 10 and ${y} > 0`}
        />
      </div>
      <p class="sentence note wide">Use == != &lt; &gt; and, or, not and in. Put text in quotes.</p>
      <button type="button" class="primary">
        Keep these rows
      </button>
    </Form>
  );
}

export function FilterTool({ page, tool, open, finish }: ToolProps) {
  const subjectOf = ({ filter }: GridFilter) =>
    filter.type === "rule" ? filter.columns[0] : TYPED;
  const changed = tool.place === undefined ? undefined : page.filters[tool.place];
  const [subject, setSubject] = useState(
    changed ? subjectOf(changed) : (tool.column ?? page.pair[0]),
  );
  const [place, setPlace] = useState(tool.place ?? page.filters.length);
  const old = page.filters.find((one, at) => at === place && subjectOf(one) === subject);
  const column = columnOf(page, subject);
  const choose = (value: string) => {
    setSubject(Number(value));
    setPlace(tool.place ?? page.filters.length);
  };
  const brush = () => {
    open(null);
    brushMainPlot();
  };
  return (
    <>
      <div class="tray-form">
        <MenuField
          label="Keep the rows where"
          value={subject}
          options={[...asOptions(page.columns), [TYPED, "A typed condition holds…"]]}
          onChange={choose}
        />
        <button type="button" onClick={brush}>
          Draw on the plot
        </button>
      </div>
      {column ? (
        <RuleForm key={subject} {...{ column, place, old, finish }} close={() => open(null)} />
      ) : (
        <ConditionForm {...{ page, place, old, finish }} />
      )}
    </>
  );
}
