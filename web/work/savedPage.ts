/** Reading the documents out of a saved page: this very page, or one opened as a file. */
import { textOf } from "../engine/assets";
import { fromDense } from "../engine/base116";
import { routeOf } from "../engine/routes";
import type { View } from "../engine/view";
import { decode } from "../engine/wire";
import { type Source, unpack } from "./contents";
import { packedName } from "./identity";

/** A file of the largest size, and its edits. */
export const LARGEST_SAVED_MB = 150;
const SIGNATURE = '<meta name="fitlens-home"';
const SAVED_ELEMENT =
  /<script type="text\/plain" (?:id|class)="saved" data-address="(#\/[\w/-]*)"(?: data-name="([^"]*)")?>/g;

function savedSource(address: string, name: string, packed: string): Source {
  const open = async () => {
    try {
      return await unpack(fromDense(packed), LARGEST_SAVED_MB * 1e6);
    } catch {
      throw new Error(
        "The work in this saved page is cut short or damaged. Ask for the file again.",
      );
    }
  };
  const title = new URLSearchParams(`name=${name}`).get("name") ?? "";
  return { route: routeOf(address), origin: `page ${packedName(packed)}`, title, open };
}

const elements = [...document.querySelectorAll<HTMLElement>("script[data-address]")];

/** The address at which this page opens, if it is a saved one. */
export const savedAddress = elements[0]?.dataset.address ?? "";

/** The documents that this page was saved with. The first was on screen. */
export const savedHere: Source[] = elements.map(({ dataset, textContent }, place) => {
  const wire = place === 0 && JSON.parse(textOf("saved-view"));
  const source = savedSource(dataset.address ?? "", dataset.name ?? "", textContent);
  return wire ? { ...source, view: decode<View>(wire) } : source;
});

export async function isFitlensPage(file: File): Promise<boolean> {
  return (await file.slice(0, 2000).text()).includes(SIGNATURE);
}

/** The file is only searched as text: nothing in it is parsed as HTML, or run. */
export async function savedIn(file: File): Promise<Source[]> {
  const text = await file.slice(0, 1.2 * LARGEST_SAVED_MB * 1e6).text();
  return Array.from(text.matchAll(SAVED_ELEMENT), ({ 0: tag, 1: address, 2: name, index }) => {
    const start = index + tag.length;
    return savedSource(address, name ?? "", text.slice(start, text.indexOf("<", start)));
  });
}
