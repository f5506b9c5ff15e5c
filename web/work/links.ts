/** A document's contents in an address's fragment, which browsers never send: `#/workbench?s=…&v=1`. */
import { hashOf } from "../engine/routes";
import { fromBase64, toBase64 } from "../engine/wire";
import { BLANK, type Contents, pack, TooLarge, unpack, unpacked } from "./contents";

export type Mode = "embed" | "projector";

const VERSION = 1;
/** The first line of a file that holds a link to homework. */
export const WORK_FILE = "Fitlens homework";
export const LARGEST_UNPACKED_MB = 10;
/** Browsers refuse addresses not far beyond this. */
const LONGEST_ADDRESS = 1_000_000;

export const queryOf = (hash: string): string => hash.split("?")[1] ?? "";

/** Editors that escape an address twice leave `&amp;` in it. */
const parameters = (query: string) => new URLSearchParams(query.replaceAll("&amp;", "&"));

export const hasMode = (query: string, mode: Mode): boolean => parameters(query).has(mode);

export const isLink = (query: string): boolean =>
  ["s", "v"].some((name) => parameters(query).has(name));

/** The stored document that an address names, if any. */
export const documentIn = (query: string) => parameters(query).get("d") ?? undefined;

/** The link as it was sent, before the address came to name the reader's document too. */
export const linkIn = (query: string): string => query.replace(/&d=[^&]*/, "");

/** The fragment for these contents, or null if no link can hold them. */
export async function linkHash(
  route: string,
  contents: Contents,
  mode?: Mode,
): Promise<string | null> {
  const { size } = unpacked(contents);
  if (size > LARGEST_UNPACKED_MB * 1e6) return null;
  const base64 = size > unpacked(BLANK).size ? toBase64(await pack(contents)) : "";
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  // The version goes last, as mail programs leave a final "-" or "_" out of a link.
  const query = [mode, text && `s=${text}`, `v=${VERSION}`].filter(Boolean).join("&");
  return query.length > LONGEST_ADDRESS ? null : `${hashOf(route)}?${query}`;
}

/** Rejects with a message for the reader. */
export async function readLink(query: string): Promise<Contents> {
  const given = parameters(query);
  if (Number(given.get("v")) > VERSION) {
    throw new Error("This link was made by a newer Fitlens. Open it in the current release.");
  }
  const base64 = given.get("s")?.replaceAll("-", "+").replaceAll("_", "/");
  if (base64 === undefined) return BLANK;
  try {
    return await unpack(fromBase64(base64), LARGEST_UNPACKED_MB * 1e6);
  } catch (error) {
    throw new Error(
      error instanceof TooLarge
        ? `This link holds more than the limit of ${LARGEST_UNPACKED_MB} MB. Ask for a saved page.`
        : "This link is cut short or damaged. Copy the whole of it, or ask for it again.",
    );
  }
}
