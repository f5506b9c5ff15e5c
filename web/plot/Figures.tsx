/** A scene's figures, side by side or in a matrix. */
import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { statAttributes } from "../controls/Results";
import type { Figure, MatrixCell } from "../engine/view";
import { Plot } from "./Plot";
import { roomForTools } from "./PointTools";

/** Figures that `shareTools` have one row of them underneath, for the figure last touched. */
export function Figures({ figures, shareTools }: { figures: Figure[]; shareTools?: boolean }) {
  const [touched, setTouched] = useState(0);
  if (figures.length === 0) return null;
  const canEdit = figures.map((figure) => roomForTools(figure) > 0);
  const active = canEdit[touched] ? touched : canEdit.indexOf(true);
  return (
    <div
      class="figures"
      data-count={figures.length}
      data-named={figures.every(({ x, y }) => x.label || y.label) || undefined}
    >
      {figures.map((figure, place) => (
        <Plot
          key={place}
          figure={figure}
          tools={shareTools ? (place === active ? "after" : "none") : "inside"}
          onTouch={() => setTouched(place)}
        />
      ))}
    </div>
  );
}

/** A scatter matrix: a name, a correlation or a plot in each cell. */
export function Matrix({
  cells,
  Drawn = Plot,
}: {
  cells: MatrixCell[][];
  Drawn?: ComponentType<{ figure: Figure }>;
}) {
  const shown = (cell: MatrixCell, place: number) => {
    if ("figure" in cell) return <Drawn key={place} figure={cell.figure} />;
    if ("name" in cell) return <b key={place}>{cell.name}</b>;
    return (
      <p key={place} title={cell.stat.label}>
        <span class="visually-hidden">{cell.stat.label}</span>
        <span {...statAttributes(cell.stat)}>{cell.stat.text}</span>
        <small>{cell.detail}</small>
      </p>
    );
  };
  return (
    <div class="matrix" style={{ "--count": cells.length }}>
      {cells.flat().map(shown)}
    </div>
  );
}
