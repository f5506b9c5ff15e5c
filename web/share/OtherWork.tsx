import { useEffect, useState } from "preact/hooks";
import { IconButton } from "../controls/Icon";
import type { WorkDocument } from "../work/document";
import { isFramed } from "../work/mode";
import { goTo, ownDocument } from "../work/navigation";
import { store } from "../work/store";

/** Above work that came from elsewhere: the ways to its start, and to the user's own. */
export function OtherWork() {
  const { document, route } = store;
  const [own, setOwn] = useState<WorkDocument>();
  const [dismissed, setDismissed] = useState(false);
  useEffect(() => {
    if (!document.origin || isFramed) return;
    ownDocument(route).then((found) => found.present.state !== null && setOwn(found));
  }, [document]);
  const canRestart = document.resumed && !!document.opening && store.shows("undo");
  if (dismissed || !(own || canRestart)) return null;
  return (
    <aside class="other-work" aria-label="Other work">
      <p>{canRestart ? "This is as you left it." : "Your own work is kept."}</p>
      {canRestart && (
        <button type="button" onClick={() => store.change({ kind: "restart" })}>
          Start again
        </button>
      )}
      {own && (
        <button type="button" onClick={() => goTo(route, ownDocument(route))}>
          Back to my work
        </button>
      )}
      {!own && <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(true)} />}
    </aside>
  );
}
