/** The choice of X and Y. Among many columns, they can be searched for. */
import { ControlView } from "../controls/Controls";
import { IconButton } from "../controls/Icon";
import { Search } from "../controls/Search";
import type { Control } from "../engine/view";
import { store } from "../work/store";

type Choice = Extract<Control, { kind: "choice" }>;

const MANY = 12;

export function Variables({ menus }: { menus: Control[] }) {
  const [x, y] = menus as Choice[];
  const row = (value: string, name: string) => (
    <>
      <span>{name}</span>
      {[x, y].map(({ id, value: chosen, options }, axis) => (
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
    </>
  );
  return (
    <div class="group variables">
      <ControlView control={x} isBare />
      <IconButton icon="swap" label="Swap axes" onClick={() => store.dispatch({ id: "swap" })} />
      <ControlView control={y} isBare />
      {x.options.length > MANY && <Search title="Find a column" options={x.options} row={row} />}
    </div>
  );
}
