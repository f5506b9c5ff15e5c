/** The reader's own data go with them from lesson to lesson, each time as a document of its own. */

import { ifAllowed } from "../engine/device";
import { loadContent, pageOf } from "../engine/routes";
import type { CarriedData } from "../engine/view";
import { until } from "../work/changes";
import { BLANK } from "../work/contents";
import type { WorkDocument } from "../work/document";
import { fingerprint } from "../work/identity";
import { adopt, byId } from "../work/library";
import { goTo, ownDocument, visitTo } from "../work/navigation";
import { notice } from "../work/notice";
import { isSaving, saveChanges } from "../work/saving";
import { SITE } from "../work/storage";
import { store } from "../work/store";
import { lessonAt } from "./course";

const ON_DATA = "data ";

/** Whether a lesson's document was begun here on the reader's data. */
export const isOnData = ({ origin }: WorkDocument): boolean => origin.startsWith(ON_DATA);

/** A lesson's document on these data: the one begun before, or else a new one. */
export function lessonOn(route: string, { name, state }: CarriedData): Promise<WorkDocument> {
  const open = async () => ({ ...BLANK, snapshot: { state, file: null } });
  const title = `${lessonAt(route)?.title}: ${name}`;
  return adopt({ route, origin: ON_DATA + fingerprint(state), open, title });
}

/** For each lesson that this tab has taken on the same data, the id of its document. */
type Trail = Record<string, string>;
const TRAIL = `${SITE} trail`;
let trail: Trail = ifAllowed(() => JSON.parse(sessionStorage.getItem(TRAIL) ?? "{}")) ?? {};

export function setTrail(next: Trail): void {
  trail = next;
  ifAllowed(() => sessionStorage.setItem(TRAIL, JSON.stringify(trail)));
}

/** A document of the user's own has no origin, and is on the example, so Python need not be asked. */
const dataOf = ({ origin, route, present }: WorkDocument) =>
  origin ? store.queue.engine.ask(route, present, { id: "own_data" }) : null;

/** The document that goes on from one in another lesson, unless the usual one will do. */
async function following(from: WorkDocument, route: string): Promise<WorkDocument | undefined> {
  if (lessonAt(from.page)?.takes_data && trail[from.page] !== from.id) {
    setTrail({ [from.page]: from.id });
  }
  if (!lessonAt(route)?.takes_data) return undefined;
  const page = pageOf(route);
  let next = await byId(page, trail[page]);
  for (const [earlier, id] of Object.entries(trail)) {
    const source = next ? undefined : await byId(earlier, id);
    const data = source && (await dataOf(source));
    if (data) next = await lessonOn(route, data);
  }
  if (next) setTrail({ ...trail, [page]: next.id });
  // The example leads on to the example, though the lesson was last seen on other data.
  else if (Object.keys(trail).length > 0 && isOnData(visitTo(route).document)) {
    return ownDocument(route);
  }
  return next;
}

/** Go on to a step, `from` a document or the one on screen. A lesson without data passes them on. */
export async function goAlong(route: string, from?: Promise<WorkDocument>): Promise<void> {
  const { route: here, visit } = store;
  if (pageOf(route) === pageOf(here)) return goTo(route);
  try {
    await visit.found;
    const next = await following((await from) ?? visit.document, route);
    // Once it is stored and can be shown, the address names it at once, and a reload finds it.
    saveChanges();
    if (next) await Promise.all([until(() => !isSaving()), loadContent(next.page)]);
    if (store.route === here && store.visit === visit) goTo(route, next);
  } catch (error) {
    notice.show((error as Error).message);
  }
}
