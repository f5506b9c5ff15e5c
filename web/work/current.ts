/** What is on screen now: its name, its link, and keeping it in storage. */
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { homeAddress, manifest } from "../engine/assets";
import type { WorkbenchView } from "../engine/view";
import { linkHash, type Mode } from "./links";
import type { Parcel } from "./parcel";
import { store } from "./store";

const STORAGE_FULL =
  "This browser’s storage is full, so your latest work would not survive a reload. It is still " +
  "here: “Save offline copy” keeps it.";

export function currentTitle(): string {
  const { page, presentation } = store.desk;
  const lesson = manifest.lessons.find(({ name }) => page === `lessons/${name}`);
  const data = (store.whole as WorkbenchView | null)?.title;
  return presentation.title.trim() || lesson?.title || data || "Fitlens";
}

/** What an embed left out comes back in a link or a saved page made from it. */
export function currentParcel(): Parcel {
  const { snapshot, presentation } = store.desk.parcel;
  return { snapshot, presentation: { ...presentation, omitted: [] } };
}

/** A parcel's link: empty while it is being made, and null if no link can hold it. */
export function useLink(parcel: Parcel, mode?: Mode, base = homeAddress): string | null {
  const { route } = store;
  const { state, file } = parcel.snapshot;
  const making = useMemo(
    () => linkHash(route, parcel, mode),
    [route, mode, state, file, JSON.stringify(parcel.presentation)],
  );
  const [made, setMade] = useState<{ making: unknown; hash: string | null }>();
  useLayoutEffect(() => {
    let wanted = true;
    making.then((hash) => wanted && setMade({ making, hash }));
    return () => {
      wanted = false;
    };
  }, [making]);
  if (made?.hash === null) return null;
  return made?.making === making ? base + made.hash : "";
}

export function keepWork(): void {
  // One message is enough, and a file that did not fit is not tried again after every edit.
  let unkept: Uint8Array | null | undefined;
  store.subscribe(() => {
    const { desk } = store;
    const { file } = desk.present;
    if (store.dragging || !store.whole || desk.page === "home" || (file && file === unkept)) return;
    desk.keep(store.route, currentTitle()).catch(() => {
      if (file === unkept) return;
      unkept = file;
      store.set({ message: STORAGE_FULL });
    });
  });
}
