/** The closed set of controls that a view can ask for. */
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Control, Target, View } from "../engine/view";
import { store } from "../work/store";
import { useLatest } from "../work/useAnswer";
import { Select } from "./Search";

type Of<Kind> = { control: Extract<Control, { kind: Kind }> };

const set = (id: Target, value: unknown, gesture?: symbol) =>
  store.dispatch({ id, value }, { gesture });

function Slider({ control: { id, label, value, min, max, step, text } }: Of<"slider">) {
  const gesture = useRef(Symbol());
  const inputId = useId();
  return (
    <div class="control slider">
      <label for={inputId}>{label}</label>
      <input
        id={inputId}
        type="range"
        {...{ min, max, step }}
        value={value}
        aria-valuetext={text}
        onInput={({ currentTarget }) => set(id, currentTarget.valueAsNumber, gesture.current)}
        onChange={() => {
          gesture.current = Symbol();
        }}
      />
      <b aria-hidden="true">{text}</b>
    </div>
  );
}

function Menu({ control, isBare }: Of<"choice"> & { isBare?: boolean }) {
  const { id, label, value, options } = control;
  const selectId = useId();
  return (
    <div class="control" data-control={id}>
      <label for={selectId}>{label}</label>
      <Select
        {...{ label, value, options, isBare }}
        id={selectId}
        onChange={(option) => set(id, option)}
      />
    </div>
  );
}

function Segments({ control: { id, label, value, options } }: Of<"choice">) {
  const name = useId();
  return (
    <div class="control" role="radiogroup" aria-labelledby={name}>
      <span id={name}>{label}</span>
      <div class="segments">
        {options.map(([option, text]) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              checked={value === option}
              onChange={() => set(id, option)}
            />
            {text}
          </label>
        ))}
      </div>
    </div>
  );
}

/** More options than this get a search box. */
const MOST_TO_SCAN = 16;

function Several({ control: { id, label, value: chosen, options, most } }: Of<"several">) {
  const name = useId();
  const [sought, setSought] = useState("");
  const canSearch = options.length > MOST_TO_SCAN;
  const found = options.filter(
    ([option, text]) =>
      !canSearch ||
      chosen.includes(option) ||
      text.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const flipped = (option: string) =>
    chosen.includes(option) ? chosen.filter((other) => other !== option) : [...chosen, option];
  return (
    <fieldset class="control several" aria-labelledby={name}>
      <span id={name}>{label}</span>
      {canSearch && (
        <input
          type="text"
          inputMode="search"
          aria-label={`Search ${label}`}
          placeholder={`Search ${options.length} names`}
          autocomplete="off"
          value={sought}
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
      )}
      <div class="chips">
        {found.length === chosen.length && sought && (
          <span role="status">No other name has “{sought}”.</span>
        )}
        {found.map(([option, text]) => (
          <label key={option}>
            <input
              type="checkbox"
              checked={chosen.includes(option)}
              disabled={chosen.length >= most && !chosen.includes(option)}
              onChange={() => set(id, flipped(option))}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function Toggle({ control: { id, label, value } }: Of<"toggle">) {
  return (
    <label class="control toggle">
      <input
        type="checkbox"
        checked={value}
        onChange={({ currentTarget }) => set(id, currentTarget.checked)}
      />
      {label}
    </label>
  );
}

const LONG_ENTRY = 24;

function TextBox({ control: { id, label, value, placeholder } }: Of<"text">) {
  // What is typed stays until Python accepts it.
  const [draft, setDraft] = useState<string | null>(null);
  const commit = async (typed: string) => {
    if (!(await set(id, typed))) setDraft((now) => (now === typed ? null : now));
  };
  const text = draft ?? value;
  return (
    <label class="control text" data-long={text.length > LONG_ENTRY ? text : undefined}>
      <span>{label}</span>
      <input
        type="text"
        value={text}
        placeholder={placeholder}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={({ currentTarget }) => commit(currentTarget.value)}
      />
    </label>
  );
}

/** Of buttons that take turns, the one that goes idle passes the focus on. */
function Button({ control: { id, label, value, idle } }: Of<"button">) {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (!idle || document.activeElement !== button.current) return;
    button.current?.parentElement?.querySelector<HTMLElement>("[aria-disabled=false]")?.focus();
  }, [idle]);
  return (
    <button type="button" ref={button} aria-disabled={idle} onClick={() => set(id, value)}>
      {label}
    </button>
  );
}

/** Controls that came in the answer to a query, and not in the view, say which view that was for. */
type Answered = { answeredFor?: View | null };

export function ControlView({
  control: given,
  isBare,
  answeredFor = store.view,
}: { control: Control; isBare?: boolean } & Answered) {
  const value = useLatest(given.id, given.value, answeredFor);
  const control = given.kind === "button" ? given : ({ ...given, value } as Control);
  switch (control.kind) {
    case "slider":
      return <Slider control={control} />;
    case "choice":
      return control.menu ? <Menu {...{ control, isBare }} /> : <Segments control={control} />;
    case "several":
      return <Several control={control} />;
    case "toggle":
      return <Toggle control={control} />;
    case "text":
      return <TextBox control={control} />;
    case "button":
      return <Button control={control} />;
  }
}

export function Controls({ controls, answeredFor }: { controls: Control[] } & Answered) {
  if (controls.length === 0) return null;
  return (
    <div class="controls">
      {controls.map((control, place) => (
        <ControlView
          // Buttons can share an id. One whose label or value changes must keep the focus.
          key={`${control.id} ${place - controls.findIndex(({ id }) => id === control.id)}`}
          {...{ control, answeredFor }}
        />
      ))}
    </div>
  );
}
