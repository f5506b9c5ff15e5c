/** Keeps the address, the browser's history and the document on screen in step. */

import { ifAllowed } from "../engine/device";
import { hashOf, pageOf, routeOf } from "../engine/routes";
import { subscribe } from "./changes";
import type { Source } from "./contents";
import { Visit, type WorkDocument } from "./document";
import { fingerprint, packedName } from "./identity";
import * as library from "./library";
import { documentIn, hasMode, isLink, linkIn, queryOf, readLink } from "./links";
import { isEmbed, openingAddress, setProjecting } from "./mode";
import { savedAddress, savedHere } from "./savedPage";
import { catchUp, opened } from "./saving";
import { SITE } from "./storage";
import { store } from "./store";
import { finishWhatWasLeft, watchClosing } from "./unfinished";

/** For each page that has been shown, the document that its plain address stays with. */
const visits = new Map<string, Visit>();
/** No document is looked for until it has what a closed page left undone. */
let finishing: Promise<unknown> = Promise.resolve();
const finish = () => (finishing = finishing.then(finishWhatWasLeft).catch(console.error));

/** Through a reload, a tab remembers its own document on each page, and an embed its document. */
const memoryOf = (page: string) => `${SITE} ${page} ${isEmbed ? fingerprint(openingAddress) : ""}`;
const remembered = (page: string) =>
  ifAllowed(() => sessionStorage.getItem(memoryOf(page))) ?? undefined;

export const ownDocument = (route: string) => library.own(route, remembered(pageOf(route)));

/** What a page opens on: what this file was saved with, or else the user's own work. */
async function firstDocument(route: string): Promise<WorkDocument> {
  await finishing;
  const saved = savedHere.find((source) => pageOf(source.route) === pageOf(route));
  return saved ? library.fromSource(saved) : ownDocument(route);
}

/** The visit that a plain address goes on with, or begins. */
export function visitTo(route: string): Visit {
  const visit = visits.get(pageOf(route));
  const lasts = visit && (!visit.isFound || opened.has(visit.document));
  return lasts ? visit : new Visit(route, firstDocument(route));
}

function linkSource(route: string, link: string): Source {
  return { route, link, origin: `link ${packedName(link)}`, open: () => readLink(link) };
}

async function documentAt(route: string, query: string, id?: string): Promise<WorkDocument> {
  await finishing;
  if (isLink(query)) return library.fromSource(linkSource(route, linkIn(query)), id);
  const document = await library.byId(pageOf(route), id);
  const saved = savedHere.find(({ origin }) => origin === document?.origin);
  if (document) return saved ? library.fromSource(saved, id) : document;
  return documentIn(query) ? library.missing(route) : firstDocument(route);
}

function enter(route: string, visit: Visit): void {
  const isOpening = visits.size === 0;
  if (route === store.route && visit === store.visit) return;
  if (visit !== store.visit) catchUpWithOtherTabs(visit);
  visits.set(pageOf(route), visit);
  store.show(route, visit);
  if (!(isEmbed && isOpening)) store.refresh();
}

function followAddress(): void {
  const address = location.hash || savedAddress;
  const route = routeOf(address);
  // Format 1 took a link out of the address at the first edit, and left it in the history.
  const query: string = history.state?.query ?? queryOf(address);
  const named = history.state?.id ?? documentIn(query);
  const id = isEmbed && visits.size === 0 ? remembered(pageOf(route)) : named;
  const isCurrent = id ? id === store.document.id : !isLink(query);
  if (!isCurrent && hasMode(query, "projector")) setProjecting(true);
  shown.address = "";
  enter(route, isCurrent ? visitTo(route) : new Visit(route, documentAt(route, query, id)));
}

/** Go there now, to the page's usual document or to another, so that the next action is for it. */
export function goTo(route: string, document?: WorkDocument | Promise<WorkDocument>): void {
  if (route === store.route && !document) return;
  if (!isEmbed) history.pushState(null, "", hashOf(route));
  shown.address = "";
  enter(route, document ? new Visit(route, document) : visitTo(route));
}

/** A link stays in the address, so that a bookmark opens at least that in any browser. */
function addressOf(route: string, { id, page, stored, source }: WorkDocument): string {
  const isNamed = stored !== null && id !== library.usualId(page);
  const query = [source?.link, isNamed && `d=${id}`].filter(Boolean).join("&");
  return hashOf(route) + (query && `?${query}`);
}

/** What the current entry of the browser's history was last written for. */
const shown: { visit?: Visit; document?: WorkDocument; id?: string; address: string } = {
  address: "",
};

function followDocument(): void {
  const { route, visit, document } = store;
  if (!visit.isFound || store.dragging) return;
  if (!opened.has(document) && !document.problem) {
    // It was deleted, here or in another tab.
    enter(route, new Visit(route, ownDocument(route)));
    return;
  }
  const { id, page } = document;
  const address = addressOf(route, document);
  if (address === shown.address && id === shown.id) return;
  const hasStarted = shown.visit === visit && shown.document !== document;
  Object.assign(shown, { visit, document, id, address });
  if (isEmbed || !document.origin) ifAllowed(() => sessionStorage.setItem(memoryOf(page), id));
  if (!isEmbed) history[hasStarted ? "pushState" : "replaceState"]({ id }, "", address);
}

/** The user may have changed the document elsewhere, since they were last at it here. */
function catchUpWithOtherTabs(visit: Visit): void {
  if (store.busy || !visit.isFound) return;
  visit.found = finish()
    .then(() => catchUp(visit.document))
    .then((isNewer) => isNewer && store.refresh());
}

export function startNavigation(): void {
  addEventListener("popstate", followAddress);
  watchClosing();
  finish();
  addEventListener("focus", () => catchUpWithOtherTabs(store.visit));
  followAddress();
  subscribe(followDocument);
}
