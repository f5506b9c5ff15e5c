/** One dialog for every way of handing a view to someone. */
import { useEffect, useId, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon } from "../controls/Icon";
import { store } from "../work/store";
import { AssignmentTab } from "./AssignmentTab";
import { ChosenColumns } from "./ColumnChoice";
import { EmbedTab } from "./EmbedTab";
import { LinkTab } from "./LinkTab";

const TABS = ["Link", "Embed", "Assignment"] as const;

function Tabs() {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Link");
  const [columns, setColumns] = useState<number[]>([]);
  const id = useId();
  const tabs = ["home", "marking"].includes(store.route) ? TABS.slice(0, 1) : TABS;
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const next = tabs.at((tabs.indexOf(tab) + by) % tabs.length) ?? tab;
    setTab(next);
    document.getElementById(id + next)?.focus();
  };
  // A link must not leave out what Python has yet to hear of.
  const view = store.pending.length > 0 ? null : store.whole;
  return (
    <ChosenColumns.Provider value={{ columns, setColumns }}>
      <div class="tabs" role="tablist" aria-label="Ways to share" onKeyDown={onKeyDown}>
        {tabs.map((name) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => setTab(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="sharing" role="tabpanel" aria-labelledby={id + tab}>
        {!(tab === "Assignment" ? store.whole : view) && <p class="waiting">Waiting for Python…</p>}
        {view && tab === "Link" && <LinkTab />}
        {view && tab === "Embed" && <EmbedTab view={view} />}
        {store.whole && tab === "Assignment" && <AssignmentTab />}
      </div>
    </ChosenColumns.Provider>
  );
}

export function ShareButton() {
  const [open, setOpen] = useState(false);
  useEffect(() => setOpen(false), [store.visit]);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        <Icon name="share" />
        <span class="share-word">Share</span>
      </button>
      {open && (
        <Dialog title="Share this view" onClose={() => setOpen(false)}>
          <Tabs />
        </Dialog>
      )}
    </>
  );
}
