/** What the page says about itself: progress, refusals and failure. */
import { isFramed } from "../work/mode";
import { notice } from "../work/notice";
import { trouble } from "../work/saving";
import { store } from "../work/store";
import { IconButton } from "./Icon";

export function Progress() {
  if (store.status !== "loading" || !store.queue.engine.started) return null;
  return (
    <label class="progress">
      <span>Starting Python</span>
      <progress value={store.queue.progress} />
    </label>
  );
}

function howToKeep(inNewTab = false): string {
  if (store.route === "marking") return "Download the marks before you leave.";
  return inNewTab ? "“Open in a new tab” takes it along." : "“Save offline copy” keeps it.";
}

export function Notices() {
  return (
    <div class="notices">
      {store.status === "failed" && (
        <div class="notice" role="alert">
          <p>
            <b>Python could not start.</b> {store.queue.failure} Your work is kept.
          </p>
          <button type="button" onClick={() => store.retry()}>
            Retry
          </button>
        </div>
      )}
      {store.queue.slow && (store.status === "ready" || store.document.unproven) && (
        <div class="notice working" role="status">
          <p>Working…</p>
          <progress
            aria-label="Progress"
            value={store.queue.progress || undefined}
            key={store.queue.progress > 0}
          />
          <button type="button" onClick={() => store.cancel()}>
            Cancel
          </button>
        </div>
      )}
      {trouble() === "full" && (
        <div class="notice" role="alert">
          <p>
            This browser’s storage is full, so your latest work would not survive a reload. Delete
            something in Recent work. {howToKeep()}
          </p>
        </div>
      )}
      {notice.text && (
        <div
          key={notice.kind}
          class={`notice ${notice.kind}`}
          role={notice.kind === "problem" ? "alert" : "status"}
        >
          <p>{notice.text}</p>
          {notice.remedy && (
            <button type="button" onClick={notice.remedy.act}>
              {notice.remedy.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => notice.dismiss()} />
        </div>
      )}
    </div>
  );
}

/** Above the page, so that it is read before work begins. */
export function StorageWarning() {
  if (trouble() !== "refused") return null;
  return (
    <aside class="other-work unkept" aria-label="Storage">
      <p role="status">
        <b>Your work cannot be kept here:</b> the browser allows no storage, so a reload loses it.{" "}
        {howToKeep(isFramed)}
      </p>
    </aside>
  );
}
