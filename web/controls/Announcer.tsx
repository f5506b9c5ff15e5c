/** Tells a screen reader which statistics changed, once the user has paused. */
import { useEffect, useRef, useState } from "preact/hooks";
import { store } from "../work/store";

const PAUSE_MS = 800;
const MOST_STATS = 6;

export function Announcer() {
  const [words, setWords] = useState("");
  const { route, view, dragging } = store;
  const told = useRef({ route: "", phrases: [] as string[] });
  useEffect(() => {
    if (!view || dragging) return;
    const phrases = view.scene.stats.map(({ label, text }) => `${label} ${text}`);
    // A page that has just opened is there to be read, not announced.
    if (told.current.route !== route) told.current = { route, phrases };
    const timer = setTimeout(() => {
      const changed = phrases.filter((phrase) => !told.current.phrases.includes(phrase));
      told.current = { route, phrases };
      if (changed.length > 0) setWords(changed.slice(0, MOST_STATS).join(", "));
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [route, view, dragging]);
  return (
    <p class="visually-hidden announcer" aria-live="polite">
      {words}
    </p>
  );
}
