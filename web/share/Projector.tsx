/** Projector mode: the styles are in `modes.css`; here are its keys and its one row of buttons. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon, IconButton } from "../controls/Icon";
import { isTyping } from "../controls/useKeys";
import { stepsOf } from "../engine/routes";
import { setProjecting } from "../work/mode";
import { goTo } from "../work/navigation";
import { EVERY_RESULT, type Result } from "../work/presentation";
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

/** Forward reveals what is hidden, then turns the page. With no page before, back hides again. */
function advance(by: 1 | -1): void {
  const steps = stepsOf(store.route);
  const step = steps[steps.indexOf(store.route) + by];
  const due = by > 0 ? [FIT, STATISTICS].find(isHidden) : [STATISTICS, FIT].find(isShown);
  if (due && (by > 0 || steps.length === 0)) toggleResults(due);
  else if (step) goTo(step);
}

const isShown = (results: Result[]) => !isHidden(results);

/** Clickers send Page Up and Down or arrows, "." or B to blank the screen, and F5 to start. */
const KEYS: Record<string, () => void> = {
  pagedown: () => advance(1),
  pageup: () => advance(-1),
  arrowright: () => advance(1),
  arrowleft: () => advance(-1),
  ".": () => toggleResults(EVERY_RESULT),
  b: () => toggleResults(EVERY_RESULT),
  f: () => toggleResults(FIT),
  s: () => toggleResults(STATISTICS),
  f5: fillScreen,
  escape: leave,
};

function onKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const target = event.target as Element;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const forControl =
    (key.startsWith("arrow") && target.matches("input, canvas, .table")) ||
    (!key.startsWith("page") && (isTyping(event) || target.matches("select"))) ||
    (key === "escape" && target.matches("canvas") && store.view?.selected);
  if (!KEYS[key] || modified || forControl || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  KEYS[key]();
}

export function ProjectorButton() {
  return (
    <button type="button" id={BUTTON_ID} class="quiet" onClick={() => setProjecting(true)}>
      <Icon name="projector" />
      <span class="roomy">Projector</span>
    </button>
  );
}

export function ProjectorBar() {
  const bar = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    bar.current?.focus();
    addEventListener("keydown", onKey, { capture: true });
    return () => removeEventListener("keydown", onKey, { capture: true });
  }, []);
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
