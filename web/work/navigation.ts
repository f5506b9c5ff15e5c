/** Keeps the address, the browser's history and the page in step. */

import { hashOf, pageOf, routeOf } from "../engine/routes";
import { COPY, Desk, newWriter } from "./desk";
import { hasMode, isLink, queryOf, readLink } from "./links";
import type { Parcel } from "./parcel";
import { savedHere } from "./saved";
import { newId } from "./storage";
import { store } from "./store";

/** Kept with each entry of the browser's history, so that Back and a reload find its desk. */
type Stamp =
  | { from: "own" }
  | { from: "this page" | "elsewhere"; writer: string }
  | { from: "link"; writer: string; query: string };

const saved = savedHere();
const openingAddress = location.hash || saved?.address || "";
const desks = new Map<string, Desk>();
const stamps = new WeakMap<Desk, Stamp>();

/** An embed moves between steps without touching the history of the page around it. */
export const isEmbed = hasMode(queryOf(openingAddress), "embed");

/** Packed text ends in its checksum, so its end and its length make a name for it. */
const nameOf = (packed: string) => `${packed.length} ${packed.slice(-24)}`;

function newDesk(page: string, stamp: Stamp, parcel?: Parcel): Desk {
  if (stamp.from === "own") return new Desk(page);
  const { writer } = stamp;
  if (stamp.from === "link") {
    return new Desk(page, `link ${nameOf(stamp.query)}`, writer, () => readLink(stamp.query));
  }
  if (stamp.from === "elsewhere" || !saved) {
    return new Desk(page, `${COPY} ${writer}`, writer, parcel && (async () => parcel));
  }
  const desk = new Desk(page, `page ${nameOf(saved.packed)}`, writer, saved.open);
  return Object.assign(desk, { views: saved.views });
}

function deskFor(page: string, stamp: Stamp, parcel?: Parcel): Desk {
  const key = JSON.stringify([page, stamp]);
  const desk = desks.get(key) ?? newDesk(page, stamp, parcel);
  desks.set(key, desk);
  stamps.set(desk, stamp);
  return desk;
}

export const ownDesk = (page: string): Desk => deskFor(page, { from: "own" });

function firstDesk(page: string): Desk {
  const isSaved = saved && page === pageOf(routeOf(saved.address));
  return isSaved ? deskFor(page, { from: "this page", writer: newWriter() }) : ownDesk(page);
}

function enter(route: string, desk: Desk): void {
  const isOpening = store.desks.size === 0;
  if (route === store.route && desk === store.desks.get(desk.page)) return;
  store.desks.set(desk.page, desk);
  store.show(route);
  if (!(isEmbed && isOpening)) store.refresh();
}

const currentDesk = (page: string) => store.desks.get(page) ?? firstDesk(page);

/** A link opens a new desk. A plain address stays with the desk that its page already has. */
function followAddress(): void {
  const address = location.hash || saved?.address || "";
  const [route, query] = [routeOf(address), queryOf(address)];
  const fresh = isLink(query) ? { from: "link", writer: newWriter(), query } : null;
  const stamp: Stamp | null = history.state ?? fresh;
  const desk = stamp ? deskFor(pageOf(route), stamp) : currentDesk(pageOf(route));
  if (!history.state && !isEmbed) history.replaceState(stamps.get(desk), "", address || null);
  if (hasMode(query, "projector") && desk !== store.desks.get(desk.page)) store.projector = true;
  enter(route, desk);
}

/** Go there now, so that an action dispatched next is for the new page. */
export function goTo(route: string, desk = currentDesk(pageOf(route))): void {
  if (route === store.route && desk === store.desk) return;
  if (!isEmbed) history.pushState(stamps.get(desk), "", hashOf(route));
  enter(route, desk);
}

/** Open work from a file or from storage at a desk of its own. */
export function visit(route: string, parcel: Parcel): void {
  goTo(route, deskFor(pageOf(route), { from: "elsewhere", writer: newId() }, parcel));
}

export function startNavigation(): void {
  store.newDesk = firstDesk;
  store.embedded = isEmbed;
  addEventListener("popstate", followAddress);
  followAddress();
  store.subscribe(() => {
    // Once the work has changed, its link no longer says what is on screen.
    const isStale = !isEmbed && location.hash.includes("?") && store.desk.changed;
    if (isStale) history.replaceState(history.state, "", hashOf(store.route));
  });
}
