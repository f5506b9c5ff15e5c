/** A box drawn round some of the table's rows, to exclude them or to filter by it. */
import type { Figure, Points } from "../engine/view";
import { pointMarks } from "./picking";

type Ends = [low: number, high: number];

/** Its ends are in the data's units, so that it follows a zoom. `axes` says of which plot. */
export interface Brush {
  x: Ends;
  y: Ends;
  axes: string;
}

export const axesOf = ({ x, y }: Figure): string => JSON.stringify([x.label, y.label, x.per_day]);

/** The points that a box can be drawn round. */
export const brushable = (figure: Figure): Points | undefined =>
  figure.draw ? undefined : pointMarks(figure).find((mark) => mark.editable && mark.id);

export function rowsWithin({ x, y }: Brush, mark: Points): number[] {
  const rows = [];
  for (let row = 0; row < mark.x.length; row++) {
    const [across, up] = [mark.x[row], mark.y[row]];
    if (x[0] <= across && across <= x[1] && y[0] <= up && up <= y[1]) rows.push(row);
  }
  return rows;
}

/** The main plot listens here, so that a button elsewhere can hand it the brush. */
export const brushRequests = new EventTarget();

/** Make the next drag on the main plot draw a box, even by touch or when zoomed. */
export function brushMainPlot(): void {
  brushRequests.dispatchEvent(new Event("brush"));
}
