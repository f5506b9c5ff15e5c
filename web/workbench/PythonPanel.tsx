/** The code behind the numbers, to read, change and run. */
import { useLayoutEffect, useReducer, useRef } from "preact/hooks";
import { CopyButton } from "../export/deliver";
import { store } from "../work/store";
import { useAnswer } from "../work/useAnswer";
import { Code } from "./Code";
import { ownPython } from "./console";

const STATUS = {
  idle: "",
  starting: "Starting Python…",
  running: "Running…",
  done: "Finished",
  stopped: "Stopped",
};

export function PythonPanel() {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useLayoutEffect(() => {
    ownPython.onChange = () => redraw(null);
    return () => ownPython.clear();
  }, [redraw, store.document]);
  const written = useAnswer({ id: "code" });
  const edited = store.document.code;
  const { status, output, error, busy } = ownPython;
  const results = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (status === "done") results.current?.scrollIntoView({ block: "nearest" });
  }, [status]);
  const code = edited ?? written;
  if (code === null) return <p class="sentence note">Waiting for Python…</p>;

  const isOutOfDate = ownPython.isOutOfDate(code);
  const run = () => ownPython.run();
  const reset = () => {
    ownPython.clear();
    store.document.setCode(null);
  };
  return (
    <div class="stack python" data-status={status}>
      <p class="sentence note">
        <code>table</code> holds your data, with your edits. On your own computer, get it from{" "}
        <code>fitlens.read_table(path)</code>.
      </p>
      <Code
        label="Python code"
        code={code}
        onEdit={(typed) => store.document.setCode(typed)}
        onRun={run}
      />
      <div class="group">
        <button type="button" class="primary" title="Ctrl+Enter" aria-disabled={busy} onClick={run}>
          Run
        </button>
        <button type="button" aria-disabled={!busy} onClick={() => busy && ownPython.stop()}>
          Stop
        </button>
        <CopyButton label="Copy the code" clip={() => ({ text: code })}>
          Copy
        </CopyButton>
        {edited !== null && (
          <button type="button" title="Go back to the code for the fit on screen" onClick={reset}>
            Reset code
          </button>
        )}
        <span class="sentence note" aria-live="polite">
          {isOutOfDate ? "Out of date: run again" : error ? "Failed" : STATUS[status]}
        </span>
      </div>
      {(output || error) && !isOutOfDate && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <section ref={results} class="output" aria-label="Output" tabIndex={0}>
          {error && <pre class="traceback">{error}</pre>}
          {output && <pre>{output}</pre>}
        </section>
      )}
      {edited !== null && (
        <p class="sentence note">
          Edited code no longer follows the screen. It is kept on this device, and never goes into a
          link or a saved copy.
        </p>
      )}
    </div>
  );
}
