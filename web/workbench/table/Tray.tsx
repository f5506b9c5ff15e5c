/** A form that lies over the table's cells, and leaves the plot in sight to show what it does. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../../controls/Icon";
import { Pages } from "../../controls/Pages";
import { Problem } from "../../controls/Problem";
import { Select } from "../../controls/Search";
import type { Action, GridColumn, GridPage } from "../../engine/view";
import { notice } from "../../work/notice";
import { store } from "../../work/store";

/** A tool and what it is for: a column's position, or the place of a filter. */
export interface Tool {
  name: "column" | "new" | "formula" | "stack" | "filter";
  column?: number;
  place?: number;
}

export interface ToolProps {
  page: GridPage;
  tool: Tool;
  /** Open another tool, or none. */
  open: (tool: Tool | null) => void;
  /** Send an action, and close if it is accepted. If not, all that was typed stays. */
  finish: (action: Action) => void;
}

/** Sends one action at a time, so that a double click makes one column. */
export function useFinish(close: () => void): [finish: ToolProps["finish"], problem: string] {
  const [problem, setProblem] = useState("");
  const isWaiting = useRef(false);
  const finish = async (action: Action) => {
    if (isWaiting.current) return;
    isWaiting.current = true;
    const refusal = await store.dispatch(action);
    isWaiting.current = false;
    if (!refusal) return close();
    notice.dismiss();
    setProblem(refusal);
  };
  return [finish, problem];
}

interface TrayProps {
  title: string;
  problem: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Tray({ title, problem, onClose, children }: TrayProps) {
  const tray = useRef<HTMLElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    (tray.current?.querySelector<HTMLElement>("[data-first]") ?? tray.current)?.focus();
    return () => opener?.focus({ preventScroll: true });
  }, []);
  return (
    <section
      class="tray"
      ref={tray}
      tabIndex={-1}
      aria-labelledby={titleId}
      onKeyDown={({ key }) => key === "Escape" && onClose()}
    >
      <header>
        <h3 id={titleId}>{title}</h3>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <Pages class="stack" content={problem}>
        <Problem text={problem} />
        {children}
      </Pages>
    </section>
  );
}

export function Form({
  onSubmit,
  children,
}: {
  onSubmit: () => void;
  children: ComponentChildren;
}) {
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit();
  };
  // A sandboxed frame does not submit forms, so Enter and the button are heard directly.
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears its inputs and its main button
    <div
      class="tray-form"
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.target as Element).matches("input")) submit(event);
      }}
      onClick={(event) => (event.target as Element).closest(".primary") && submit(event)}
    >
      {children}
    </div>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  onInput: (value: string) => void;
  placeholder?: string;
  first?: boolean;
}

export function TextField({ label, value, onInput, placeholder, first }: TextFieldProps) {
  return (
    <label class="tray-field">
      {label}
      <input
        type="text"
        {...{ value, placeholder }}
        data-first={first || undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
}

interface MenuFieldProps {
  label: string;
  value: string | number;
  options: [value: string | number, text: string][];
  onChange: (value: string) => void;
}

export function MenuField(props: MenuFieldProps) {
  const id = useId();
  return (
    <div class="tray-field">
      <label for={id}>{props.label}</label>
      <Select id={id} {...props} />
    </div>
  );
}

export const asOptions = (columns: GridColumn[]): [number, string][] =>
  columns.map(({ index, name }) => [index, name]);

/** The columns' names when a form opened. What is typed in it may use them after a renaming. */
export const useFormerNames = (page: GridPage): Record<string, number> =>
  useState(() => Object.fromEntries(page.columns.map(({ index, name }) => [name, index])))[0];

export const columnOf = (page: GridPage, position?: number): GridColumn | undefined =>
  page.columns.find(({ index }) => index === position);
