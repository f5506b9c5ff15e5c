/** Projector mode: the styles are in `projector.css`; here are its keys and its one row of buttons. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon, IconButton } from "../controls/Icon";
import { inFront, turnPage } from "../controls/Pages";
import { isTyping, useWindowEvent } from "../controls/useKeys";
import { setProjecting } from "../work/mode";
import { EVERY_RESULT, isAssignment, type Result } from "../work/presentation";
import { opened } from "../work/saving";
import { store } from "../work/store";
import { isHidden, RevealButton, toggleResults } from "./RevealButton";

const FIT: Result[] = ["fit", "equation"];
const STATISTICS: Result[] = ["statistics"];
const BUTTON_ID = "projector-button";

const fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});

function leave(): void {
  for (const one of opened) one.setHidden(null);
  if (document.fullscreenElement) document.exitFullscreen();
  setProjecting(false);
  queueMicrotask(() => document.getElementById(BUTTON_ID)?.focus());
}

type Turn = (by: 1 | -1) => void;

const isShown = (results: Result[]) => !isHidden(results);

/**
 * Forward reveals what is hidden, then turns the page; but an assignment's pages come first, since
 * they hold its questions. With no page to turn to, back hides again.
 */
function advance(by: 1 | -1, turn?: Turn): void {
  const due = by > 0 ? [FIT, STATISTICS].find(isHidden) : [STATISTICS, FIT].find(isShown);
  const reveals = due && by > 0;
  if ((!reveals || isAssignment(store.presentation)) && turnPage(by, { rows: !reveals })) return;
  if (turn && !reveals) turn(by);
  else if (due) toggleResults(due);
}

/** Clickers send Page Up and Down or arrows, "." or B to blank the screen, and F5 to start. */
const TURNS: Record<string, 1 | -1> = { pagedown: 1, pageup: -1, arrowright: 1, arrowleft: -1 };
const KEYS: Record<string, () => void> = {
  ".": () => toggleResults(EVERY_RESULT),
  b: () => toggleResults(EVERY_RESULT),
  f: () => toggleResults(FIT),
  s: () => toggleResults(STATISTICS),
  f5: fillScreen,
  escape: leave,
};

/** Arrows work a control that the keyboard has reached. After a click, they are the clicker's. */
function onKey(event: KeyboardEvent, wasClicked: boolean, turn?: Turn): void {
  const key = event.key.toLowerCase();
  const target = event.target as Element;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const forControl =
    (key.startsWith("arrow") && !wasClicked && target.matches("input, select, canvas, .table")) ||
    (!key.startsWith("page") && isTyping(event)) ||
    (key === "escape" && target.matches("canvas") && store.view?.selected);
  if (!(TURNS[key] || KEYS[key]) || modified || forControl) return;
  if (inFront()) {
    if (!TURNS[key]) return;
    // The clicker must not also work the menu or slider that was last clicked.
    if (target.matches("input, select")) event.preventDefault();
    turnPage(TURNS[key]);
    return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
  if (TURNS[key]) advance(TURNS[key], turn);
  else KEYS[key]();
}

export function ProjectorButton() {
  return (
    <button type="button" id={BUTTON_ID} class="quiet" onClick={() => setProjecting(true)}>
      <Icon name="projector" />
      <span class="roomy">Projector</span>
    </button>
  );
}

/** `turn` is what the clicker does on a page that has steps. */
export function ProjectorBar({ turn }: { turn?: Turn }) {
  const bar = useRef<HTMLElement>(null);
  const wasClicked = useRef(false);
  useWindowEvent("pointerdown", () => {
    wasClicked.current = true;
  });
  useLayoutEffect(() => bar.current?.focus(), []);
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (event.key === "Tab") wasClicked.current = false;
      onKey(event, wasClicked.current, turn);
    };
    addEventListener("keydown", listener, { capture: true });
    return () => removeEventListener("keydown", listener, { capture: true });
  }, [turn]);
  return (
    <aside class="projector-bar" aria-label="Projector mode" ref={bar} tabIndex={-1}>
      {store.route !== "home" && (
        <>
          <RevealButton results={FIT} label="fit" shortcut="F" />
          <RevealButton results={STATISTICS} label="statistics" shortcut="S" />
        </>
      )}
      {document.fullscreenEnabled && (
        <IconButton icon="fill" label="Full screen" onClick={fillScreen} />
      )}
      <IconButton icon="close" label="Leave projector mode" onClick={leave} />
    </aside>
  );
}
