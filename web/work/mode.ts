/** How the page is shown: in a tab or a frame, and as a page, an embed or on a projector. */
import { announce } from "./changes";
import { hasMode, type Mode, queryOf } from "./links";
import { savedAddress } from "./savedPage";

export const isFramed = window.self !== window.top;
export const openingAddress = location.hash || savedAddress;
/** An embed moves between steps without touching the history of the page around it. */
export const isEmbed = hasMode(queryOf(openingAddress), "embed");

let projecting = false;

export const mode = (): Mode | "page" => (isEmbed ? "embed" : projecting ? "projector" : "page");

export function setProjecting(wanted: boolean): void {
  projecting = wanted;
  announce();
}
