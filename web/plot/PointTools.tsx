/** Buttons for what a drag, a pinch or a key can do. */
import { useMemo } from "preact/hooks";
import { IconButton } from "../controls/Icon";
import type { Action, Figure, Points } from "../engine/view";
import { store } from "../work/store";
import { type Brush, brushable, rowsWithin } from "./brush";
import { edit, type Gestures, type Tool } from "./gestures";
import { isExcluded, nameOf, pointMarks } from "./picking";
import { isZoomed, setWindow, ZOOM_STEP } from "./zoom";

/** The width, in ems, that the buttons may come to need, which the figure's key must leave free. */
export function roomForTools(figure: Figure): number {
  const marks = pointMarks(figure);
  if (figure.zoom) return marks.some((mark) => mark.lockable && mark.drag) ? 39 : 32;
  if (marks.some((mark) => mark.drag && mark.editable)) return 24;
  return marks.some((mark) => mark.drag) ? 10 : 0;
}

function ZoomButtons({ gestures }: { gestures: Gestures }) {
  const { figure } = gestures.shown;
  return (
    <>
      <IconButton icon="plus" label="Zoom in" onClick={() => gestures.zoomBy(ZOOM_STEP)} />
      <IconButton icon="minus" label="Zoom out" onClick={() => gestures.zoomBy(1 / ZOOM_STEP)} />
      <IconButton
        icon="whole"
        label="Show all the points"
        disabled={!isZoomed(figure)}
        onClick={() => setWindow(figure, null)}
      />
    </>
  );
}

function BrushTools({ gestures, brush, mark }: { gestures: Gestures; brush: Brush; mark: Points }) {
  const rows = useMemo(() => rowsWithin(brush, mark), [brush, mark]);
  const button = (label: string, title: string, action: Action) => (
    <button
      type="button"
      title={title}
      onClick={() => {
        store.dispatch(action);
        gestures.use(null);
      }}
    >
      {label}
    </button>
  );
  const box = { id: "filter", type: "box", x: brush.x, y: brush.y } as const;
  return (
    <div class="point-tools brush-tools">
      <span role="status">
        {rows.length.toLocaleString("en")} {rows.length === 1 ? "row" : "rows"}
      </span>
      {rows.length > 0 &&
        button("Exclude", "Exclude the rows in the box", {
          id: "rows",
          type: "many",
          edit: "exclude",
          rows,
        })}
      {mark.filterable && rows.length > 0 && button("Keep", "Keep only the rows in the box", box)}
      {mark.filterable &&
        button("Keep x range", "Keep every row from the box’s left to its right", {
          ...box,
          y: null,
        })}
      <IconButton icon="close" label="Remove the box" onClick={() => gestures.use(null)} />
    </div>
  );
}

/** The points of the user's own file stay still until this is pressed. */
function MovingButton({ mark }: { mark: Points }) {
  const isOn = store.latest("moving", !!mark.drag);
  return (
    <button
      type="button"
      data-tool="moving"
      aria-pressed={isOn}
      onClick={() => store.dispatch({ id: "moving", value: !isOn })}
    >
      Move points
    </button>
  );
}

/** The `hint` stands in for the buttons that a selected point would have. */
export function PointTools({ gestures, hint }: { gestures: Gestures; hint?: string }) {
  const { figure, selected } = gestures.shown;
  const [brush, rows] = [gestures.brush, brushable(figure)];
  if (brush && rows && !gestures.isPressed)
    return <BrushTools {...{ gestures, brush }} mark={rows} />;
  if (gestures.tool === "brush") {
    return (
      <div class="point-tools brush-tools">
        <span role="status">Drag a box round the points</span>
        <IconButton icon="close" label="Stop drawing" onClick={() => gestures.use(null)} />
      </div>
    );
  }
  const canAdd = pointMarks(figure).some((mark) => mark.editable && mark.drag === "xy");
  const toolButton = (tool: Tool, label: string) => (
    <button
      type="button"
      data-tool={tool}
      aria-pressed={gestures.tool === tool}
      onClick={() => gestures.use(gestures.tool === tool ? null : tool)}
    >
      {gestures.tool === tool ? "Tap a place" : label}
    </button>
  );
  return (
    <div class="point-tools">
      {!selected && hint && <span class="hint">{hint}</span>}
      {selected && (selected.mark.drag || figure.zoom) && (
        <>
          <b>{nameOf(selected)}</b>
          {selected.mark.drag && toolButton("move", "Move")}
          {selected.mark.editable && (
            <>
              <button type="button" onClick={() => edit(selected, "exclude")}>
                {isExcluded(selected) ? "Include" : "Exclude"}
              </button>
              <button type="button" onClick={() => edit(selected, "delete")}>
                Delete
              </button>
            </>
          )}
        </>
      )}
      {canAdd && toolButton("add", "Add point")}
      {rows?.lockable && <MovingButton mark={rows} />}
      {figure.zoom && <ZoomButtons gestures={gestures} />}
    </div>
  );
}
