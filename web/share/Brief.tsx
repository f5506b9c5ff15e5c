/** Above a shared view: the assignment, and the ways to other work on the same page. */
import { useEffect, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon, IconButton } from "../controls/Icon";
import { openReport } from "../export/Report";
import { currentParcel, useLink } from "../work/current";
import { COPY, isFramed } from "../work/desk";
import { goTo, isEmbed, ownDesk } from "../work/navigation";
import type { Parcel } from "../work/parcel";
import { isAssignment, RESULTS, type Result } from "../work/presentation";
import { parcelOf } from "../work/storage";
import { store } from "../work/store";
import { LinkBox } from "./LinkTab";

export const isHidden = (results: Result[]): boolean =>
  results.some((result) => store.desk.hidden.includes(result));

export function toggleResults(results: Result[]): void {
  const { desk } = store;
  const others = desk.hidden.filter((result) => !results.includes(result));
  desk.concealed = isHidden(results) ? others : [...others, ...results];
  store.set({});
}

interface RevealProps {
  results: Result[];
  label: string;
  shortcut?: string;
}

export function RevealButton({ results, label, shortcut }: RevealProps) {
  const hidden = isHidden(results);
  return (
    <button type="button" aria-keyshortcuts={shortcut} onClick={() => toggleResults(results)}>
      <Icon name={hidden ? "shown" : "hidden"} />
      {hidden ? "Reveal" : "Hide"} {label}
      {shortcut && (
        <span class="key" aria-hidden="true">
          {shortcut}
        </span>
      )}
    </button>
  );
}

function HandIn() {
  const link = useLink(currentParcel());
  return (
    <div class="stack sharing">
      <p>
        This link holds your work as it is now. Paste it into your course site, which is where it is
        handed in: Fitlens sends nothing.
      </p>
      <LinkBox link={link} rows={3} />
      {store.route === "workbench" && (
        <div class="dialog-actions">
          <p>Or hand in a report, on paper or as a PDF.</p>
          <button type="button" onClick={openReport}>
            Open the report
          </button>
        </div>
      )}
    </div>
  );
}

export function Assignment() {
  const [handingIn, setHandingIn] = useState(false);
  const { presentation } = store.desk;
  const { title, instructions, hidden } = presentation;
  if (!isAssignment(presentation)) return null;
  return (
    <section class="brief" aria-label="Assignment">
      <div>
        {title && <h2>{title}</h2>}
        {instructions && <p>{instructions}</p>}
      </div>
      <div class="group">
        {hidden.map((result) => (
          <RevealButton key={result} results={[result]} label={RESULTS[result].toLowerCase()} />
        ))}
        <button type="button" onClick={() => setHandingIn(true)}>
          Hand in
        </button>
      </div>
      {handingIn && (
        <Dialog title="Hand in your work" onClose={() => setHandingIn(false)}>
          {store.pending.length > 0 ? <p class="waiting">Waiting for Python…</p> : <HandIn />}
        </Dialog>
      )}
    </section>
  );
}

/** Give it a key for each desk. */
export function OtherWork() {
  const { desk, route } = store;
  const [hasOwn, setHasOwn] = useState(false);
  const [answered, setAnswered] = useState(false);
  useEffect(() => {
    if (desk.isOwn || isEmbed || isFramed) return;
    const own = ownDesk(desk.page);
    own.loaded.then(() => setHasOwn(own.changed));
  }, [desk]);
  const take = async (taking: Parcel | Promise<Parcel>) => {
    const { snapshot, presentation } = await taking;
    setAnswered(true);
    if (await store.restore(route, snapshot)) return;
    desk.presentation = presentation;
    store.set({});
  };

  const earlier = !answered && desk.earlier;
  const canRestart = !answered && desk.resumed && !desk.source.startsWith(COPY);
  if (desk.isOwn || !(hasOwn || earlier || canRestart)) return null;
  return (
    <aside class="other-work" aria-label="Other work">
      <p>
        {earlier ? "You changed this view on an earlier visit. " : "This is a shared view"}
        {!earlier && (canRestart ? ", with your changes. " : ". ")}
        {hasOwn && "Your own work is kept."}
      </p>
      {earlier && (
        <button type="button" onClick={() => take(parcelOf(earlier))}>
          Continue from there
        </button>
      )}
      {canRestart && (
        <button type="button" onClick={() => take(desk.opening)}>
          Start again
        </button>
      )}
      {hasOwn && (
        <button type="button" onClick={() => goTo(route, ownDesk(desk.page))}>
          Back to my work
        </button>
      )}
      {!hasOwn && <IconButton icon="close" label="Dismiss" onClick={() => setAnswered(true)} />}
    </aside>
  );
}
