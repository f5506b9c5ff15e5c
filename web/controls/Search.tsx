/** Finding one among many names. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./Dialog";
import { IconButton } from "./Icon";
import { Pages } from "./Pages";

type Option = [value: string | number, name: string];

const MOST_LISTED = 200;
/** A longer menu gets a search. */
const LONGEST_MENU = 20;

interface SearchProps {
  title: string;
  options: Option[];
  row: (value: string, name: string, close: () => void) => ComponentChildren;
}

function SearchDialog({ title, options, row, close }: SearchProps & { close: () => void }) {
  const [typed, setTyped] = useState("");
  const words = typed.toLowerCase().split(/\s+/);
  const found = options.filter(([, name]) =>
    words.every((word) => name.toLowerCase().includes(word)),
  );
  return (
    <Dialog title={title} onClose={close}>
      <div class="column-search stack">
        <input
          type="text"
          aria-label="Search the names"
          placeholder="Part of its name"
          autocomplete="off"
          autofocus
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <div class="found">
          <Pages class="" content={typed}>
            <ul>
              {found.slice(0, MOST_LISTED).map(([value, name]) => (
                <li key={value}>{row(`${value}`, name, close)}</li>
              ))}
            </ul>
          </Pages>
        </div>
        <div class="dialog-actions">
          <p class="sentence note" role="status">
            Found: {found.length}
            {found.length > MOST_LISTED && `. The first ${MOST_LISTED} are listed.`}
          </p>
          <button type="button" onClick={close}>
            Done
          </button>
        </div>
      </div>
    </Dialog>
  );
}

/** A button that opens the search, which shows a `row` for each name that it finds. */
export function Search(props: SearchProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon="search" label={props.title} onClick={() => setOpen(true)} />
      {isOpen && <SearchDialog {...props} close={() => setOpen(false)} />}
    </>
  );
}

interface SelectProps {
  id: string;
  label: string;
  value: string | number;
  options: Option[];
  onChange: (value: string) => void;
  /** Whether it is served by a search elsewhere. */
  isBare?: boolean;
}

/** A menu, with a search if it is long. */
export function Select({ id, label, value, options, onChange, isBare }: SelectProps) {
  const menu = (
    <select id={id} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
  if (isBare || options.length <= LONGEST_MENU) return menu;
  const row: SearchProps["row"] = (option, name, close) => (
    <button
      type="button"
      onClick={() => {
        close();
        onChange(option);
      }}
    >
      {name}
    </button>
  );
  return (
    <div class="searched">
      {menu}
      <Search title={`Search: ${label}`} options={options} row={row} />
    </div>
  );
}
