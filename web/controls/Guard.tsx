/** Takes the page away when drawing it fails, since what is left would show old numbers. */
import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";

interface Props {
  /** Calls its listener at each change, after which drawing is tried again. */
  subscribe(listener: () => void): () => void;
  undo(): void;
  children: ComponentChildren;
}

export function Guard({ subscribe, undo, children }: Props) {
  const [error, tryAgain] = useErrorBoundary((thrown) => reportError(thrown));
  useEffect(() => (error ? subscribe(tryAgain) : undefined), [error, subscribe, tryAgain]);
  if (!error) return <>{children}</>;
  return (
    <main class="static-page stack">
      <h1>Fitlens could not draw this</h1>
      <p role="alert">It met a fault of its own ({String(error)}). Your work is kept.</p>
      <p class="group">
        <button type="button" onClick={undo}>
          Undo the last change
        </button>{" "}
        <a href="#/">Go to the lessons</a>
      </p>
    </main>
  );
}
