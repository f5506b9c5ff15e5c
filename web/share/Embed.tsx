/** Fitlens as a guest in another site's page. */
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon } from "../controls/Icon";
import { Progress } from "../controls/Notices";
import { homeAddress } from "../engine/assets";
import { hashOf, pageOf, routeOf } from "../engine/routes";
import { CopyButton } from "../export/deliver";
import { linkHash } from "../work/links";
import { goTo } from "../work/navigation";
import { store } from "../work/store";
import { Selectable } from "./fields";
import { outgoing, useLink, whole } from "./outgoing";
import { RecentWork } from "./RecentWork";

const LIGHT_FILE_BYTES = 100_000;

let firstRoute = "";

/** Python costs seconds and memory, so it waits: for a touch if there is a picture to show. */
async function startWhenWanted(): Promise<void> {
  const start = () => store.queue.engine.started || store.busy || store.refresh();
  for (const name of ["click", "keydown"]) addEventListener(name, start, { once: true });
  await store.show(store.route, store.visit);
  if (store.whole) return;
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    start();
  });
  observer.observe(document.body);
}

export function startEmbed(): void {
  firstRoute = store.route;
  startWhenWanted();
  addEventListener("click", (event) => {
    const href = (event.target as Element).closest("a[href^='#/']")?.getAttribute("href");
    if (!href || event.defaultPrevented) return;
    event.preventDefault();
    goTo(routeOf(href));
  });
  new ResizeObserver(() => {
    if (store.whole) parent.postMessage({ fitlensHeight: document.body.offsetHeight }, "*");
  }).observe(document.body);
}

/** Takes the reader's work along, if a link can hold it. */
export function NewTabLink() {
  const [refused, setRefused] = useState("");
  const base = homeAddress || location.href.split("#")[0];
  const plain = base + hashOf(store.route);
  // The link is kept ready for a middle click, unless making it after each change would be felt.
  const { origin, present } = store.document;
  const isLight = !store.dragging && (present.file?.length ?? 0) < (origin ? LIGHT_FILE_BYTES : 1);
  const contents = isLight ? whole(store.document) : undefined;
  const href = useLink({ contents }, undefined, base).address || plain;
  const open = async (event: MouseEvent) => {
    event.preventDefault();
    await store.visit.found;
    // What came in a link can go as it is, and need not wait for Python.
    const { contents } = store.document.origin
      ? { contents: whole(store.document) }
      : await outgoing(store.document, { columns: "all", answers: true });
    const hash = contents && (await linkHash(store.route, contents));
    const link = hash ? base + hash : plain;
    const tab = window.open(link);
    if (tab) tab.opener = null;
    else setRefused(link);
  };
  return (
    <>
      <a class="button quiet" href={href} target="_blank" rel="noopener" onClick={open}>
        <Icon name="outside" />
        <span class="roomy">Open in a new tab</span>
      </a>
      {refused && (
        <Dialog title="Open it yourself" onClose={() => setRefused("")}>
          <p>The site around Fitlens blocks new tabs. Copy this link and paste it into one.</p>
          <div class="take">
            <Selectable label="Link" text={refused} rows={3} />
            <CopyButton class="primary" clip={() => ({ text: refused })}>
              Copy link
            </CopyButton>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function EmbedBar() {
  return (
    <header class="embed-bar">
      <span class="brand">
        <Icon name="lens" />
        Fitlens
      </span>
      {pageOf(store.route) !== pageOf(firstRoute) && (
        <a class="button quiet" href={hashOf(firstRoute)}>
          <Icon name="back" />
          Back
        </a>
      )}
      <Progress />
      {store.route === "workbench" && store.shows("opening") && <RecentWork />}
      <NewTabLink />
    </header>
  );
}
