/** A figure's marks as tables, for those who cannot see it or want its numbers. */
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/Icon";
import { Pages } from "../controls/Pages";
import type { Axis, Figure, Mark, Numbers } from "../engine/view";
import { coordinateText } from "./axes";
import { isExcluded, nameOf } from "./picking";

const PAGE = 50;
/** A curve is drawn from hundreds of points, but a few of them tell its course. */
const CURVE_SAMPLES = 20;

type Column = [heading: string, axis: Axis, values: Numbers];

const CAPTIONS: Partial<Record<Mark["kind"], string>> = {
  points: "Points",
  path: "Along the line",
  band: "Band",
  rectangles: "Bars",
};

function columnsOf(mark: Mark, { x, y }: Figure): Column[] {
  const [across, up] = [x.label || "x", y.label || "y"];
  const span = (name: string, axis: Axis, from: Numbers, to: Numbers): Column[] => [
    [`${name}, from`, axis, from],
    [`${name}, to`, axis, to],
  ];
  if (mark.kind === "cells" || mark.kind === "labels") return [];
  if ("x0" in mark) return [...span(across, x, mark.x0, mark.x1), ...span(up, y, mark.y0, mark.y1)];
  if (mark.kind === "points" && mark.values)
    return [
      [across, x, mark.values[0]],
      [up, y, mark.values[1]],
    ];
  const heights: Column[] = "y0" in mark ? span(up, y, mark.y0, mark.y1) : [[up, y, mark.y]];
  return [[across, x, mark.x], ...heights];
}

function MarkTable({ mark, columns }: { mark: Mark; columns: Column[] }) {
  const [first, setFirst] = useState(0);
  const count = columns[0][2].length;
  const isCurve = mark.kind === "path" || mark.kind === "band";
  const stride = isCurve ? Math.ceil(count / CURVE_SAMPLES) : 1;
  const rows: number[] = [];
  for (let i = 0; i < count; i += stride) {
    if (columns.every(([, , values]) => Number.isFinite(values[i]))) rows.push(i);
  }
  if (rows.length === 0) return null;
  const name = (index: number) =>
    mark.kind === "points" &&
    nameOf({ mark, index }) + (isExcluded({ mark, index }) ? ", excluded" : "");
  const last = Math.min(first + PAGE, rows.length);
  return (
    <>
      <table>
        <caption>{mark.legend ?? CAPTIONS[mark.kind]}</caption>
        <thead>
          <tr>
            {[["Name"], ...columns].map(([heading], place) => (
              <th key={place} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(first, last).map((index, place) => (
            <tr key={index}>
              <th scope="row">{name(index) || first + place + 1}</th>
              {columns.map(([, axis, values], column) => (
                <td key={column}>{coordinateText(axis, values[index])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > PAGE && (
        <div class="group">
          <IconButton
            icon="back"
            label="Earlier rows"
            disabled={first === 0}
            onClick={() => setFirst(first - PAGE)}
          />
          <span role="status">{`${first + 1} to ${last} of ${rows.length}`}</span>
          <IconButton
            icon="next"
            label="Later rows"
            disabled={last === rows.length}
            onClick={() => setFirst(last)}
          />
        </div>
      )}
    </>
  );
}

export function PlotData({ figure }: { figure: Figure }) {
  const [open, setOpen] = useState(false);
  const tables = () =>
    figure.marks
      .filter((mark) => mark.legend || CAPTIONS[mark.kind])
      .toSorted((a, b) => Number(b.kind === "points") - Number(a.kind === "points"))
      .map((mark) => ({ mark, columns: columnsOf(mark, figure) }))
      .filter(({ columns }) => columns.length > 0);
  return (
    <div class="plot-data">
      <IconButton icon="table" label="This plot as a table" onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={figure.title || "This plot as a table"} onClose={() => setOpen(false)}>
          <Pages class="stack">
            <p>{figure.description}</p>
            {tables().map((table, place) => (
              <MarkTable key={place} {...table} />
            ))}
          </Pages>
        </Dialog>
      )}
    </div>
  );
}
