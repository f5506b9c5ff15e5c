/** The saved page: writing one, and reading the state out of one. */
import { homeAddress, manifest, storedAsset, textOf } from "../engine/assets";
import { fromDense } from "../engine/base116";
import { hashOf, routeOf } from "../engine/routes";
import type { View } from "../engine/view";
import { decode, encode } from "../engine/wire";
import { assemblePage, type PageParts } from "./html";
import { type Parcel, pack, unpack } from "./parcel";

/** A file of the largest size, and its edits. */
const LARGEST_UNPACKED_BYTES = 150e6;
/** A view with more numbers than this is left out, and waits for Python. */
const MOST_VIEW_NUMBERS = 20_000;
const SIGNATURE = '<meta name="fitlens-home"';
const SAVED_ELEMENT = /<script type="text\/plain" id="saved" data-address="(#\/[\w/-]*)">/;

async function readParcel(dense: string): Promise<Parcel> {
  try {
    return await unpack(fromDense(dense), LARGEST_UNPACKED_BYTES);
  } catch {
    throw new Error("The work in this saved page is cut short or damaged. Ask for the file again.");
  }
}

/** What this very page was saved with, if it was. */
export function savedHere() {
  const address = document.getElementById("saved")?.dataset.address;
  if (!address) return undefined;
  const wire = JSON.parse(textOf("saved-view"));
  return {
    address,
    packed: textOf("saved"),
    open: () => readParcel(textOf("saved")),
    views: wire ? { [routeOf(address)]: decode<View>(wire) } : {},
  };
}

export async function isFitlensPage(file: File): Promise<boolean> {
  return (await file.slice(0, 2000).text()).includes(SIGNATURE);
}

/** The file is only searched as text: nothing in it is parsed as HTML, or run. */
export async function readSavedPage(file: File): Promise<{ route: string; parcel: Parcel }> {
  const text = await file.slice(0, 1.2 * LARGEST_UNPACKED_BYTES).text();
  const found = SAVED_ELEMENT.exec(text);
  if (!found) {
    throw new Error(
      `${file.name} is a page of Fitlens with no work in it. “Save offline copy” writes one with.`,
    );
  }
  const start = found.index + found[0].length;
  const parcel = await readParcel(text.slice(start, text.indexOf("<", start)));
  return { route: routeOf(found[1]), parcel };
}

interface Contents extends Pick<PageParts, "title" | "still" | "assets"> {
  address: string;
  parcel: Parcel;
  view: View | null;
}

async function copyOfThisPage({ address, parcel, view, ...parts }: Contents): Promise<Blob> {
  const policy = document.querySelector<HTMLMetaElement>("meta[http-equiv]")?.content ?? "";
  const wire = JSON.stringify(view && encode(view, MOST_VIEW_NUMBERS));
  return assemblePage({
    ...parts,
    policy,
    style: textOf("style"),
    program: textOf("program"),
    manifest: textOf("manifest"),
    home: homeAddress,
    saved: { address, parcel: await pack(parcel), view: wire },
  });
}

export async function savedPage(route: string, contents: Omit<Contents, "address" | "assets">) {
  const stored = async (name: string): Promise<[string, Uint8Array]> => [
    name,
    await storedAsset(name),
  ];
  const assets = await Promise.all(Object.keys(manifest.assets).map(stored));
  return copyOfThisPage({ ...contents, address: hashOf(route), assets });
}

/** An embed as a document for `srcdoc`, which needs no server and no leave from the policy. */
export async function previewPage(route: string, parcel: Parcel, view: View | null) {
  const address = `${hashOf(route)}?embed`;
  return (await copyOfThisPage({ address, parcel, view, title: "", still: "", assets: [] })).text();
}
