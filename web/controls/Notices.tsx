/** What the page says about itself: progress, refusals and failure. */
import { store } from "../work/store";
import { IconButton } from "./Icon";

export function Progress() {
  if (store.status !== "loading" || !store.started) return null;
  return (
    <label class="progress">
      <span>Starting Python</span>
      <progress value={store.progress} />
    </label>
  );
}

export function Notices() {
  return (
    <div class="notices">
      {store.status === "failed" && (
        <div class="notice" role="alert">
          <p>
            <b>Python could not start.</b> {store.failure} Your work is kept.
          </p>
          <button type="button" onClick={() => store.retry()}>
            Retry
          </button>
        </div>
      )}
      {store.slow && (store.status === "ready" || store.desk.unproven) && (
        <div class="notice working" role="status">
          <p>Working…</p>
          <progress
            aria-label="Progress"
            value={store.progress || undefined}
            key={store.progress > 0}
          />
          <button type="button" onClick={() => store.cancel()}>
            Cancel
          </button>
        </div>
      )}
      {store.message && (
        <div class="notice" role="alert">
          <p>{store.message}</p>
          {store.remedy?.message === store.message && (
            <button type="button" onClick={store.remedy.act}>
              {store.remedy.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => store.set({ message: "" })} />
        </div>
      )}
    </div>
  );
}
