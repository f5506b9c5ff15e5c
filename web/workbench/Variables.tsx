/** The choice of X and Y. Among many columns, they can be searched for. */
import { useState } from "preact/hooks";
import { ControlView } from "../controls/Controls";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/Icon";
import type { Control } from "../engine/view";
import { store } from "../work/store";

type Menu = Extract<Control, { kind: "choice" }>;

const MANY = 12;
const MOST_LISTED = 200;

function ColumnSearch({ menus, onClose }: { menus: Menu[]; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const words = typed.toLowerCase().split(/\s+/);
  const found = [...new Map(menus.flatMap(({ options }) => options))].filter(([, name]) =>
    words.every((word) => name.toLowerCase().includes(word)),
  );
  return (
    <Dialog title="Find a column" onClose={onClose}>
      <div class="column-search stack">
        <input
          type="text"
          aria-label="Search the columns"
          placeholder="Part of its name"
          autocomplete="off"
          autofocus
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <ul>
          {found.slice(0, MOST_LISTED).map(([value, name]) => (
            <li key={value}>
              <span>{name}</span>
              {menus.map(({ id, value: chosen, options }, axis) => (
                <button
                  key={id}
                  type="button"
                  aria-label={`${name} as ${"XY"[axis]}`}
                  aria-pressed={store.latest(id, chosen) === value}
                  disabled={!options.some(([option]) => option === value)}
                  onClick={() => store.dispatch({ id, value })}
                >
                  {"XY"[axis]}
                </button>
              ))}
            </li>
          ))}
        </ul>
        <div class="dialog-actions">
          <p class="sentence note" role="status">
            Columns found: {found.length}
            {found.length > MOST_LISTED && `. The first ${MOST_LISTED} are listed.`}
          </p>
          <button type="button" class="primary" onClick={onClose}>
            Done
          </button>
        </div>
      </div>
    </Dialog>
  );
}

export function Variables({ menus }: { menus: Control[] }) {
  const [isSearching, setSearching] = useState(false);
  return (
    <div class="group variables">
      <ControlView control={menus[0]} />
      <IconButton icon="swap" label="Swap axes" onClick={() => store.dispatch({ id: "swap" })} />
      <ControlView control={menus[1]} />
      {(menus[0] as Menu).options.length > MANY && (
        <button
          type="button"
          class="icon-button"
          aria-label="Find a column"
          title="Find a column"
          onClick={() => setSearching(true)}
        >
          <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path d="M4 10a6 6 0 1 0 12 0 6 6 0 1 0-12 0M15 15l6 6" />
          </svg>
        </button>
      )}
      {isSearching && <ColumnSearch menus={menus as Menu[]} onClose={() => setSearching(false)} />}
    </div>
  );
}
