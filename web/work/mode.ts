/** How the page is shown: in a tab or a frame, and as a page, an embed or on a projector. */

import { ifAllowed } from "../engine/device";
import { routeOf } from "../engine/routes";
import { announce } from "./changes";
import { hasMode, type Mode, queryOf } from "./links";
import { savedAddress } from "./savedPage";
import { SITE } from "./storage";

export const isFramed = window.self !== window.top;
export const openingAddress = location.hash || savedAddress;
/** The route that this frame opened at, so that two embedded steps of a lesson are two documents. */
export const FRAME = isFramed ? routeOf(openingAddress) : "";
/** An embed moves between steps without touching the history of the page around it. */
export const isEmbed = hasMode(queryOf(openingAddress), "embed");

/** The tab remembers it, so that a reload in a lecture stays in the mode. */
const PROJECTING = `${SITE} projecting`;
let projecting = !isFramed && ifAllowed(() => sessionStorage.getItem(PROJECTING)) === "true";

export const mode = (): Mode | "page" => (isEmbed ? "embed" : projecting ? "projector" : "page");

export function setProjecting(wanted: boolean): void {
  projecting = wanted;
  if (!isFramed) ifAllowed(() => sessionStorage.setItem(PROJECTING, String(wanted)));
  announce();
}
