/** A figure on a canvas, with its points alive to the pointer and the keyboard. */
import {
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useReducer,
  useRef,
  useState,
} from "preact/hooks";
import type { Figure } from "../engine/view";
import { store } from "../work/store";
import type { Frame } from "./axes";
import { type Brush, brushRequests } from "./brush";
import { paintCanvas } from "./canvas";
import { Gestures } from "./gestures";
import { useGlide } from "./glide";
import { layout } from "./layout";
import { PlotData } from "./PlotData";
import { PointTools, roomForTools } from "./PointTools";
import {
  isExcluded,
  nameOf,
  type Picked,
  placeOf,
  pointMarks,
  pointOf,
  withMoves,
} from "./picking";
import { DIAMOND } from "./points";
import { contains, type Drawing } from "./shapes";
import { type Surface, useSurface } from "./surface";
import { withZoom } from "./zoom";

function usePainting(drawing: Drawing | null, surface: Surface | null) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!canvas.current || !drawing || !surface) return;
    paintCanvas(canvas.current, drawing, surface.palette, surface.ratio);
  }, [drawing, surface]);
  return canvas;
}

/** A figure to look at only. */
export function Picture({ figure }: { figure: Figure }) {
  const container = useRef<HTMLDivElement>(null);
  const surface = useSurface(container);
  const drawing = useMemo(() => surface && layout(figure, surface), [figure, surface]);
  return (
    <div class="plot" ref={container} aria-hidden="true">
      <canvas ref={usePainting(drawing, surface)} />
    </div>
  );
}

function keyboardHelp(figure: Figure): string {
  const marks = pointMarks(figure);
  return [
    "N and P: next and previous point",
    marks.some((mark) => mark.drag) && "arrows: move it",
    marks.some((mark) => mark.editable) && "X: exclude · Delete: delete",
    marks.some((mark) => mark.editable && mark.drag === "xy") && "A: add",
    figure.zoom && "+, − and 0: zoom",
  ]
    .filter(Boolean)
    .join(" · ");
}

interface PlotProps {
  figure: Figure;
  /** Its buttons go beside its title, or else follow it for the page to place. */
  tools?: "inside" | "after" | "none";
  onTouch?: () => void;
}

export function Plot({ figure: given, tools = "inside", onTouch }: PlotProps) {
  const answered = withZoom(given);
  const container = useRef<HTMLDivElement>(null);
  const surface = useSurface(container);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [gestures] = useState(() => new Gestures(() => redraw(null)));
  const helpId = useId();
  useEffect(() => {
    const takeBrush = () => {
      if (!gestures.shown?.figure.zoom) return;
      gestures.use("brush");
      container.current?.scrollIntoView({ block: "center" });
    };
    brushRequests.addEventListener("brush", takeBrush);
    return () => brushRequests.removeEventListener("brush", takeBrush);
  }, [gestures]);

  const moves = store.pending.filter((action) => "type" in action && action.type === "move");
  const figure = withMoves(answered, moves);
  // While Python keeps up, the marker alone shows the pointer's lead, and the canvas paints once.
  const target = store.status === "ready" ? answered : figure;
  const painted = useGlide(target);
  const isGliding = painted !== target;
  const room = tools === "inside" ? roomForTools(target) : 0;
  const held = store.dragging ? gestures.shown?.axes : undefined;
  const drawing = useMemo(
    () => surface && layout(painted, { ...surface, tools: room }, held),
    [painted, surface, room, held],
  );
  const canvas = usePainting(drawing, surface);

  const selection = store.latest("selected", store.view?.selected ?? null);
  const selected = pointOf(figure, selection);
  const marked = isGliding ? pointOf(painted, selection) : selected;
  if (drawing) gestures.shown = { figure, axes: drawing.axes, selected };
  const hovered = store.dragging ? undefined : gestures.hovered;
  const named = hovered?.mark.id ? pointOf(figure, { ...hovered, id: hovered.mark.id }) : hovered;
  const interactive = pointMarks(figure).some((mark) => mark.id);
  const isDiamond = pointMarks(figure).every((mark) => !mark.id || mark.symbol === DIAMOND);
  const movable = isDiamond ? "the diamond" : "a point";
  const hint = tools === "after" ? `Drag ${movable}, or tap it` : undefined;
  const buttons = drawing && interactive && <PointTools gestures={gestures} hint={hint} />;
  const aiming = gestures.tool || figure.draw;

  const plot = (
    <div class="plot" ref={container} data-gliding={isGliding || undefined}>
      <canvas
        ref={canvas}
        role={interactive ? "application" : "img"}
        tabIndex={interactive ? 0 : undefined}
        aria-label={figure.description}
        aria-describedby={interactive ? helpId : undefined}
        class={figure.zoom ? "zoomable" : undefined}
        data-frame={drawing && frameData(drawing.axes)}
        style={{ cursor: aiming ? "crosshair" : cursorOver(named, store.dragging) }}
        onFocus={onTouch}
        onPointerDown={(event) => {
          onTouch?.();
          gestures.pointerDown(event);
        }}
        onPointerMove={(event) => gestures.pointerMove(event)}
        onPointerUp={(event) => gestures.pointerUp(event)}
        onPointerCancel={(event) => gestures.pointerUp(event)}
        onPointerLeave={(event) => event.pointerType !== "touch" && gestures.hover()}
        onTouchStart={(event) => gestures.touchStart(event)}
        onTouchMove={(event) => gestures.touchMove(event)}
        onWheel={(event) => gestures.wheel(event)}
        onDblClick={(event) => gestures.doubleClick(event)}
        onKeyDown={(event) => gestures.keyDown(event)}
        onKeyUp={() => gestures.release()}
        onBlur={() => gestures.release()}
      />
      {drawing && gestures.brush && <Box brush={gestures.brush} axes={drawing.axes} />}
      {drawing && marked && <Marker point={marked} axes={drawing.axes} />}
      {drawing && named && <HoverLabel figure={figure} point={named} axes={drawing.axes} />}
      {gestures.stroke.length > 0 && (
        <svg class="stroke" aria-hidden="true">
          <polyline points={gestures.stroke.join(" ")} />
        </svg>
      )}
      {interactive && (
        <span class="visually-hidden spoken-on-focus" role="status">
          {selected &&
            `${nameOf(selected)} ${placeOf(figure, selected)}${isExcluded(selected) ? ", excluded" : ""}`}
        </span>
      )}
      {tools === "inside" && buttons}
      <PlotData figure={figure} />
      {interactive && (
        <p class="plot-keys" id={helpId}>
          {keyboardHelp(figure)}
        </p>
      )}
    </div>
  );
  return (
    <>
      {plot}
      {tools === "after" && buttons}
    </>
  );
}

function cursorOver(point: Picked | undefined, dragging: boolean): string {
  if (dragging) return "grabbing";
  return point?.mark.drag ? "grab" : point?.mark.id ? "pointer" : "";
}

/** The corners of the axes in pixels, then in data, so that a program can find a point. */
function frameData({ box: { left, bottom, right, top }, x, y }: Frame): string {
  const corners = [x.invert(left), y.invert(bottom), x.invert(right), y.invert(top)];
  return [left, bottom, right, top, ...corners].join(" ");
}

function Marker({ point, axes }: { point: Picked; axes: Frame }) {
  const [x, y] = [axes.x(point.mark.x[point.index]), axes.y(point.mark.y[point.index])];
  if (!contains(axes.box, x, y)) return null;
  const style = { transform: `translate(${x}px, ${y}px)` };
  return <div class={isExcluded(point) ? "marker hollow" : "marker"} style={style} />;
}

function Box({ brush: { x, y }, axes }: { brush: Brush; axes: Frame }) {
  const { box } = axes;
  const [left, right] = [Math.max(box.left, axes.x(x[0])), Math.min(box.right, axes.x(x[1]))];
  const [top, bottom] = [Math.max(box.top, axes.y(y[1])), Math.min(box.bottom, axes.y(y[0]))];
  const [width, height] = [right - left, bottom - top].map((size) => `${Math.max(0, size)}px`);
  return <div class="brush" style={{ left: `${left}px`, top: `${top}px`, width, height }} />;
}

function HoverLabel({ figure, point, axes }: { figure: Figure; point: Picked; axes: Frame }) {
  const [x, y] = [axes.x(point.mark.x[point.index]), axes.y(point.mark.y[point.index])];
  const { left, right } = axes.box;
  // Slide along with the point, so as to stay inside the plot at either end.
  const shift = (-100 * (x - left)) / (right - left);
  return (
    <div
      class="hover-label"
      style={{ left: `${x}px`, top: `${y}px`, translate: `${shift}% -100%` }}
    >
      <b>{nameOf(point)}</b> {placeOf(figure, point)}
      {isExcluded(point) && " · excluded"}
    </div>
  );
}
